#include "output/repro/routine/array.h"

namespace culimit {
namespace {

bool is_narrow_float(ElementType type) {
    return is_floating(type) && size_of(type) < sizeof(float);
}

} // namespace

Array::Array(const Buffer& its_buffer, const View& its_view, Sizes& sizes)
    : buffer(its_buffer), view(its_view), sizes_(sizes) {
    const OperandFormulas& of = buffer.formulas;
    const auto named = [&](const Quantity& formula, u64 value) {
        // Only the operands of the call under test have the case's own strides.
        return sizes.of(formula, static_cast<i64>(value), !buffer.operand);
    };
    const u64 order = view.packing.order;
    const auto [rows, columns] = order != 0 ? std::pair(order, order)
                                 : view.row_major
                                     ? std::pair(view.runs.divisor, view.run_length.divisor)
                                     : std::pair(view.run_length.divisor, view.runs.divisor);
    counts_ = {named(of.rows, rows), named(of.columns, columns), named(of.batches, of.batch_count)};
    if (const Embedding& embedding = view.embedding; embedding.is_used) {
        const Quantity line = Quantity(of.embedding[0]).times(of.stride);
        step_ = named(of.stride, embedding.step.divisor);
        stride_ = named(line, view.stride.divisor);
        plane_stride_ = named(line.times(of.embedding[1]), embedding.plane_stride.divisor);
        if (embedding.runs_in_plane.divisor != view.runs.divisor) {
            runs_in_plane_ = named("n2", embedding.runs_in_plane.divisor);
        }
    } else if (of.stride.empty()) {
        stride_ = view.row_major ? counts_.column : counts_.row;
    } else {
        stride_ = named(view.reversed && buffer.operand ? Quantity(0).minus(of.stride) : of.stride,
                        view.stride.divisor);
    }
    batch_stride_ = of.batch_stride.empty()
                        ? (view.row_major ? counts_.row : counts_.column).times(stride_)
                        : named(of.batch_stride, view.batch_stride.divisor);
}

Axes Array::own_cell() const {
    const auto along = [](const Quantity& count, const char* variable) {
        return count == 1 ? Quantity(0) : variable;
    };
    return {along(counts_.row, "i"), along(counts_.column, "j"), along(counts_.batch, "b")};
}

Quantity Array::place_in_matrix(const Axes& cell) const {
    const auto& [row, column, batch] = cell;
    if (view.packing.order != 0) {
        return row.plus(column
                            .times(view.packing.is_upper
                                       ? column.plus(1)
                                       : counts_.row.times(2).minus(column).minus(1))
                            .over(2));
    }
    if (runs_in_plane_) {
        return row.times(step_)
            .plus(column.modulo(*runs_in_plane_).times(stride_))
            .plus(column.over(*runs_in_plane_).times(plane_stride_));
    }
    return view.row_major
               ? (view.reversed ? counts_.row.minus(1).minus(row) : row).times(stride_).plus(column)
               : row.times(step_).plus(column.times(stride_));
}

Quantity Array::in_places(const Quantity& elements) const {
    return Quantity(view.is_complex ? 2 : 1).times(Quantity(view.offset).plus(elements));
}

Quantity Array::index(const Axes& cell, const Quantity& part) const {
    return in_places(place_in_matrix(cell).plus(cell.batch.times(batch_stride_)))
        .plus(view.is_complex ? part : 0);
}

Quantity Array::start() const {
    return in_places(Quantity("b").times(batch_stride_));
}

Quantity Array::length() const {
    const auto all_of = [](const Quantity& count, const Quantity& step, const Quantity& last) {
        return step == last ? count.times(step) : count.minus(1).times(step).plus(last);
    };
    const auto& [rows, columns, batches] = counts_;
    const Quantity span = view.packing.order != 0 ? rows.times(rows.plus(1)).over(2)
                          : view.embedding.is_used
                              ? place_in_matrix({rows.minus(1), columns.minus(1)}).plus(1)
                          : view.row_major ? all_of(rows, stride_, columns)
                                           : all_of(columns, stride_, rows);
    return in_places(all_of(batches, batch_stride_, span));
}

std::string Array::read(const Quantity& index) const {
    const std::string element = formatted("{}[{}]", buffer.name, sizes_.text(index));
    return is_narrow_float(buffer.type) ? formatted("float({})", element) : element;
}

std::string Array::write(const std::string& value) const {
    return formatted("{}[{}] = {}", buffer.name, sizes_.text(index(own_cell())),
                     is_narrow_float(buffer.type)
                         ? formatted("{}(float({}))", type_in_source(buffer.type), value)
                         : value);
}

std::string Array::for_each(const std::vector<std::string>& statements) const {
    const std::string_view triangle = view.packing.order == 0 ? ""
                                      : view.packing.is_upper ? "if (i > j) return; "
                                                              : "if (i < j) return; ";
    return formatted("FOR_EACH{}({}, {}, {}, {}{});", view.is_complex ? "_PART" : "",
                     sizes_.text(counts_.row), sizes_.text(counts_.column),
                     sizes_.text(counts_.batch), triangle, joined(statements, "; "));
}

} // namespace culimit
