#include "probes/description/operand.h"

#include <set>

namespace culimit::routines {
namespace {

// Parameters hold their names by reference.
std::string_view offset_name(std::string_view operand) {
    static std::set<std::string> names;
    return *names.insert("offset_" + lowered(operand)).first;
}

// It is `rows` where the operand's runs are its columns, and else `columns`.
Quantity by_storage(const Operand& operand, const Quantity& rows, const Quantity& columns) {
    const auto unless_transposed = [&](const Quantity& plain, const Quantity& transposed) {
        return operand.transpose_flag.empty() ? plain
                                              : if_so(operand.transpose_flag, transposed, plain);
    };
    const Quantity by_rows = unless_transposed(columns, rows);
    const Quantity by_columns = unless_transposed(rows, columns);
    return !operand.order_choice.empty() ? if_so({operand.order_choice, "row"}, by_rows, by_columns)
           : operand.always_row_order    ? by_rows
                                         : by_columns;
}

// A batch whose stride is shorter than one matrix fits only between the runs of the first.
void lay_out_batch(const Operand& operand, Shape& shape, const ProbeInput& input) {
    const u64 step = input.size(operand.batch_stride);
    View& view = shape.view;
    if (operand.is_shared(input) && operand.access_in(input) == Access::in) {
        shape.batches = 1;
        return;
    }
    const u64 length = view.run_length.divisor;
    if (operand.has_any_batch_layout && step >= length && step < shape.span() &&
        u128{shape.batches - 1} * step + length <= view.stride.divisor) {
        view.interleaved = divider(shape.batches);
    } else {
        require_at_least(operand.batch_stride, step, shape.span());
    }
    view.batch_stride = divider(step);
}

} // namespace

void require_at_least(std::string_view parameter, u64 value, u64 least) {
    if (value < least) {
        throw ValueError(formatted("'{}' is {}, and must be at least {}", parameter,
                                   with_commas(value), with_commas(least)));
    }
}

Operand& Operand::matrix(Quantity row_count, Quantity column_count) {
    rows = std::move(row_count);
    columns = std::move(column_count);
    return *this;
}

Operand& Operand::leading(std::string_view parameter) {
    stride = parameter;
    offset = offset_name(name);
    return *this;
}

Operand& Operand::increment(std::string_view parameter) {
    stride_is_increment = true;
    return leading(parameter);
}

Operand& Operand::transposed_by(std::string_view flag) {
    transpose_flag = flag;
    return *this;
}

Operand& Operand::ordered_by(std::string_view choice) {
    order_choice = choice;
    return *this;
}

Operand& Operand::batched_by(Quantity count, std::string_view parameter) {
    batch = std::move(count);
    batch_stride = parameter;
    return *this;
}

Operand& Operand::broadcast_if(Condition condition) {
    broadcast = std::move(condition);
    return *this;
}

Operand& Operand::in_any_batch_layout() {
    has_any_batch_layout = true;
    return *this;
}

Operand& Operand::offset_by(std::string_view parameter) {
    offset = parameter;
    return *this;
}

Operand& Operand::in_steps_of(i64 multiple) {
    stride_multiple = multiple;
    return *this;
}

Operand& Operand::present_if(Condition condition) {
    presence = std::move(condition);
    return *this;
}

Operand& Operand::written_if(Condition condition) {
    is_written = std::move(condition);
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

Operand& Operand::by_pointers() {
    has_pointer_array = true;
    return *this;
}

Operand& Operand::as_scratch() {
    is_scratch = true;
    return *this;
}

Operand& Operand::seeded(SeedRule rule) {
    seed_rule = std::move(rule);
    return *this;
}

Operand& Operand::defined_in(DefinedRule rule) {
    defined_rule = std::move(rule);
    return *this;
}

std::vector<Parameter> Operand::parameters() const {
    std::vector<Parameter> own;
    if (!stride.empty()) {
        const std::string help = stride_is_increment
                                     ? formatted("Increment of {}; negative runs backwards.", name)
                                     : formatted("Leading dimension of {}.", name);
        const Quantity least = by_storage(*this, rows, columns)
                                   .plus(stride_multiple - 1)
                                   .over(stride_multiple)
                                   .times(stride_multiple);
        own.push_back(derived_parameter(ParameterRole::stride, stride,
                                        stride_is_increment ? 1 : least, help,
                                        stride_is_increment ? -kLargestSize : 1));
    }
    if (!offset.empty()) {
        own.push_back(as_role(
            ParameterRole::offset,
            number_parameter(offset, "0",
                             formatted("Elements from an aligned address to {}.", name), 0)));
    }
    if (!batch_stride.empty()) {
        const Quantity step = stride;
        const Quantity back_to_back = stride.empty() ? rows
                                      : stride_is_increment
                                          ? step.at_least(Quantity(0).minus(step)).times(rows)
                                          : step.times(by_storage(*this, columns, rows));
        own.push_back(
            derived_parameter(ParameterRole::batch_stride, batch_stride, back_to_back,
                              formatted("Elements from one '{}' of a batch to the next.", name)));
        if (has_any_batch_layout) {
            own.back().least = 0;
            own.back().batch_layout = {stride, batch.parameter_in({})};
            own.back().help += stride.empty()
                                   ? " An input can have 0."
                                   : " An input can have 0, and the matrices may interleave.";
        }
    }
    for (Parameter& parameter : own) {
        parameter.applies_if = presence;
    }
    return own;
}

bool Operand::is_transposed(const ProbeInput& input) const {
    return !transpose_flag.empty() && input.flag(transpose_flag);
}

bool Operand::is_in_row_order(const ProbeInput& input) const {
    return always_row_order || (!order_choice.empty() && input.word(order_choice) == "row");
}

i64 Operand::least_stride(const ProbeInput& input) const {
    return (is_in_row_order(input) != is_transposed(input) ? columns : rows).in(input);
}

std::vector<Spacing> Operand::spacings(const Shape& placed, const ProbeInput& input) const {
    if (own_spacings) {
        return own_spacings(placed, input);
    }
    return {{stride, placed.view.runs.divisor - 1}, {batch_stride, placed.batches - 1}};
}

Shape Operand::shape(const ProbeInput& input) const {
    if (own_shape) {
        return own_shape(input);
    }
    const auto row_count = static_cast<u64>(rows.in(input));
    const auto column_count = static_cast<u64>(columns.in(input));
    Shape shape;
    if (stride_is_increment) {
        shape = column_vector(row_count, input.number(stride));
    } else {
        const auto least = static_cast<u64>(least_stride(input));
        const u64 leading = stride.empty() ? least : input.size(stride);
        require_at_least(stride, leading, least);
        if (stride_multiple != 1) {
            input.require_multiple(stride, static_cast<u64>(stride_multiple));
        }
        shape = matrix_shape(row_count, column_count, leading,
                             is_in_row_order(input) != is_transposed(input));
    }
    if (is_broadcast(input)) {
        shape.view.runs = {};
    }
    shape.view.offset = offset.empty() ? 0 : input.size(offset);
    shape.batches = static_cast<u64>(batch.in(input));
    if (shape.batches > 1 && !batch_stride.empty()) {
        lay_out_batch(*this, shape, input);
    }
    return shape;
}

} // namespace culimit::routines
