#include "probes/description/operand.h"

namespace culimit::routines {
namespace {

// The least leading dimension, as an expression.
std::string packed_leading(const Operand& operand) {
    const std::string rows = operand.rows.text();
    const std::string columns = operand.columns.text();
    const std::string by_rows = formatted("{} == 'row'", operand.order_choice);
    const std::string_view flag = operand.transpose_flag;
    if (!operand.order_choice.empty()) {
        return flag.empty() ? formatted("if({}, {}, {})", by_rows, columns, rows)
                            : formatted("if(({}) == {}, {}, {})", by_rows, flag, rows, columns);
    }
    const auto [plain, transposed] =
        operand.always_row_order ? std::pair(columns, rows) : std::pair(rows, columns);
    return flag.empty() ? plain : formatted("if({}, {}, {})", flag, transposed, plain);
}

} // namespace

Operand& Operand::matrix(Quantity row_count, Quantity column_count) {
    rows = row_count;
    columns = column_count;
    return *this;
}

Operand& Operand::leading(std::string_view parameter) {
    stride = parameter;
    return *this;
}

Operand& Operand::increment(std::string_view parameter, std::string_view help) {
    stride = parameter;
    stride_is_increment = true;
    stride_help = help;
    return *this;
}

Operand& Operand::transposed_by(std::string_view flag) {
    transpose_flag = flag;
    return *this;
}

Operand& Operand::ordered_by(std::string_view choice) {
    order_choice = choice;
    return *this;
}

Operand& Operand::batched_by(Quantity count) {
    batch = count;
    return *this;
}

Operand& Operand::in_row_order() {
    always_row_order = true;
    return *this;
}

Operand& Operand::of_type(TypeRule rule) {
    type = std::move(rule);
    return *this;
}

std::vector<Parameter> Operand::parameters() const {
    if (stride.empty()) {
        return {};
    }
    const std::string help = !stride_help.empty() ? std::string(stride_help)
                             : stride_is_increment
                                 ? formatted("Increment of {}; negative runs backwards.", name)
                                 : formatted("Leading dimension of {}.", name);
    return {as_role(ParameterRole::stride,
                    stride_is_increment ? number_parameter(stride, "1", help, -kLargestSize)
                                        : number_parameter(stride, packed_leading(*this), help))};
}

bool Operand::is_transposed(const ProbeInput& input) const {
    return !transpose_flag.empty() && input.flag(transpose_flag);
}

bool Operand::is_in_row_order(const ProbeInput& input) const {
    return always_row_order || (!order_choice.empty() && input.word(order_choice) == "row");
}

Shape Operand::shape(const ProbeInput& input) const {
    const auto row_count = static_cast<u64>(rows.in(input));
    const auto column_count = static_cast<u64>(columns.in(input));
    if (stride_is_increment) {
        return column_vector(row_count, input.number(stride));
    }
    const bool rows_are_runs = is_in_row_order(input) != is_transposed(input);
    const u64 least = rows_are_runs ? column_count : row_count;
    const u64 leading = stride.empty() ? least : input.size(stride);
    if (leading < least) {
        throw ValueError(formatted("'{}' is {}, and must be at least {}", stride,
                                   with_commas(leading), with_commas(least)));
    }
    return matrices(row_count, column_count, leading, rows_are_runs,
                    static_cast<u64>(batch.in(input)));
}

} // namespace culimit::routines
