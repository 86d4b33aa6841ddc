#include "output/repro/routine/array.h"

namespace culimit {
namespace {

std::string last_of(const std::string& count) {
    return count == "1"              ? "0"
           : count.ends_with(" + 1") ? count.substr(0, count.size() - 4)
                                     : count + " - 1";
}

bool is_narrow_float(ElementType type) {
    return is_floating(type) && size_of(type) < sizeof(float);
}

} // namespace

Array::Array(const Buffer& its_buffer, const View& its_view, const Sizes& sizes)
    : buffer(its_buffer), view(its_view) {
    const OperandFormulas& of = buffer.formulas;
    const auto text = [&](std::string_view formula, u64 value) {
        // Only the operands of the call under test have the case's own strides.
        return sizes.text(formula, static_cast<i64>(value), !buffer.operand);
    };
    const u64 order = view.packing.order;
    const auto [rows, columns] = order != 0 ? std::pair(order, order)
                                 : view.row_major
                                     ? std::pair(view.runs.divisor, view.run_length.divisor)
                                     : std::pair(view.run_length.divisor, view.runs.divisor);
    counts_ = {text(of.rows, rows), text(of.columns, columns), text(of.batches, of.batch_count)};
    if (const Embedding& embedding = view.embedding; embedding.is_used) {
        const std::string line = formatted("{} * {}", of.embedding[0], of.stride);
        step_ = text(of.stride, embedding.step.divisor);
        stride_ = text(line, view.stride.divisor);
        plane_stride_ =
            text(formatted("{} * {}", of.embedding[1], line), embedding.plane_stride.divisor);
        if (embedding.runs_in_plane.divisor != view.runs.divisor) {
            runs_in_plane_ = text("n2", embedding.runs_in_plane.divisor);
        }
    } else if (of.stride.empty()) {
        stride_ = view.row_major ? counts_.column : counts_.row;
    } else {
        stride_ = text(formatted("{}{}", view.reversed && buffer.operand ? "-" : "", of.stride),
                       view.stride.divisor);
    }
    batch_stride_ = of.batch_stride.empty()
                        ? product_of(view.row_major ? counts_.row : counts_.column, stride_)
                        : text(of.batch_stride, view.batch_stride.divisor);
}

CellText Array::own_cell() const {
    return {counts_.row == "1" ? "0" : "i", counts_.column == "1" ? "0" : "j",
            counts_.batch == "1" ? "0" : "b"};
}

std::string Array::place_in_matrix(const CellText& cell) const {
    const std::string column = as_factor(cell.column);
    if (view.packing.order != 0) {
        return view.packing.is_upper
                   ? formatted("{0} + {1} * ({2} + 1) / 2", cell.row, column, cell.column)
                   : formatted("{0} + {1} * (2 * {2} - {1} - 1) / 2", cell.row, column,
                               counts_.row);
    }
    if (!runs_in_plane_.empty()) {
        return sum_of({product_of(cell.row, step_),
                       product_of(formatted("{} % {}", column, runs_in_plane_), stride_),
                       product_of(formatted("{} / {}", column, runs_in_plane_), plane_stride_)});
    }
    if (view.row_major) {
        const std::string run =
            view.reversed && cell.row != "0"
                ? formatted("{} - {}", last_of(counts_.row), as_factor(cell.row))
            : view.reversed ? last_of(counts_.row)
                            : cell.row;
        return sum_of({product_of(run, stride_), cell.column});
    }
    return sum_of({product_of(cell.row, step_), product_of(cell.column, stride_)});
}

std::string Array::index(const CellText& cell, std::string_view part) const {
    const std::string element = sum_of({std::to_string(view.offset), place_in_matrix(cell),
                                        product_of(cell.batch, batch_stride_)});
    return view.is_complex ? sum_of({product_of("2", element), std::string(part)}) : element;
}

std::string Array::length() const {
    std::string span;
    if (view.packing.order != 0) {
        span = formatted("{0} * ({0} + 1) / 2", counts_.row);
    } else if (view.embedding.is_used) {
        span = sum_of({place_in_matrix({last_of(counts_.row), last_of(counts_.column)}), "1"});
    } else {
        const auto& [runs, run_length] = view.row_major ? std::pair(counts_.row, counts_.column)
                                                        : std::pair(counts_.column, counts_.row);
        span = stride_ == run_length ? product_of(runs, stride_)
                                     : sum_of({product_of(last_of(runs), stride_), run_length});
    }
    const std::string batch =
        span == batch_stride_ ? product_of(counts_.batch, span)
                              : sum_of({product_of(last_of(counts_.batch), batch_stride_), span});
    return product_of(view.is_complex ? "2" : "1", sum_of({std::to_string(view.offset), batch}));
}

std::string Array::read(const std::string& index) const {
    const std::string element = formatted("{}[{}]", buffer.name, index);
    return is_narrow_float(buffer.type) ? formatted("float({})", element) : element;
}

std::string Array::write(const std::string& index, const std::string& value) const {
    return formatted("{}[{}] = {}", buffer.name, index,
                     is_narrow_float(buffer.type)
                         ? formatted("{}(float({}))", type_in_source(buffer.type), value)
                         : value);
}

std::string Array::for_each(const std::vector<std::string>& statements) const {
    const std::string_view triangle = view.packing.order == 0 ? ""
                                      : view.packing.is_upper ? "if (i > j) return; "
                                                              : "if (i < j) return; ";
    return formatted("FOR_EACH{}({}, {}, {}, {}{});", view.is_complex ? "_PART" : "", counts_.row,
                     counts_.column, counts_.batch, triangle, joined(statements, "; "));
}

} // namespace culimit
