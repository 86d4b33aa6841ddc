#include "model/data/contents.h"

#include "support/overloaded.h"

namespace culimit {

const View* view_of(const Source& source) {
    return std::visit(
        Overloaded{[]<class Values>(const Content<Values>& content) { return &content.view; },
                   [](const auto& /*other*/) -> const View* { return nullptr; }},
        source);
}

View* view_of(Source& source) {
    return const_cast<View*>(view_of(std::as_const(source)));
}

bool is_scratch(const Source& source) {
    return std::visit(
        Overloaded{[]<class Values>(const Content<Values>& content) { return content.is_scratch; },
                   [](const auto& /*other*/) { return false; }},
        source);
}

NanCells nans_of(const Source& source) {
    return std::visit(
        Overloaded{[]<class Values>(const Content<Values>& content) { return content.nans; },
                   [](const auto& /*other*/) { return NanCells{}; }},
        source);
}

std::optional<double> tolerance_of(const Source& source) {
    if (const auto* const wave = std::get_if<Content<Chirp>>(&source)) {
        return wave->values.tolerance;
    }
    if (const auto* const fused = std::get_if<Content<Fused>>(&source)) {
        // Each element has a bound of its own, and its error is given as a share of that.
        return fused->values.errors.relative != 0 ? std::optional(1.0) : std::nullopt;
    }
    const auto* const compared = std::get_if<Content<Agreement>>(&source);
    return compared != nullptr && compared->values.bound != 0
               ? std::optional(compared->values.bound)
               : std::nullopt;
}

Source located(Source source, const void* own, const void* other) {
    const auto locate_in = [&](auto* content) {
        if (content != nullptr) {
            locate(content->values, reinterpret_cast<u64>(own), reinterpret_cast<u64>(other));
        }
    };
    locate_in(std::get_if<Content<Agreement>>(&source));
    locate_in(std::get_if<Content<Ramp>>(&source));
    if (Generated* const generated = std::get_if<Generated>(&source)) {
        generated->other_address = reinterpret_cast<u64>(other);
    }
    return source;
}

Periodic periodic(u64 period, u64 salt) {
    return {divider(period), salt % period};
}

u64 Shape::span() const {
    const Embedding& embedding = view.embedding;
    const u64 runs = embedding.is_used ? embedding.runs_in_plane.divisor : view.runs.divisor;
    return checked_add(
        checked_add(checked_multiply(view.runs.divisor / runs - 1, embedding.plane_stride.divisor),
                    checked_multiply(runs - 1, view.stride.divisor)),
        checked_add(checked_multiply(view.run_length.divisor - 1, embedding.step.divisor), 1));
}

u64 Shape::extent() const {
    return checked_add(checked_multiply(batches - 1, view.batch_stride.divisor),
                       checked_add(view.offset, span()));
}

u64 Shape::elements_in_use() const {
    return checked_multiply(checked_multiply(view.run_length.divisor, view.runs.divisor), batches);
}

Shape matrix_shape(u64 rows, u64 columns, u64 leading, bool row_major) {
    const u64 runs = row_major ? rows : columns;
    return {{.stride = divider(leading),
             .run_length = divider(row_major ? columns : rows),
             .runs = divider(runs),
             .batch_stride = divider(checked_multiply(runs, leading)),
             .row_major = row_major}};
}

Shape column_vector(u64 length, i64 increment) {
    Shape shape = matrix_shape(length, 1, static_cast<u64>(std::abs(increment)), true);
    shape.view.reversed = increment < 0;
    return shape;
}

Shape packed_shape(Packing packing) {
    const u64 count = checked_multiply(packing.order, packing.order + 1) / 2;
    Shape shape = matrix_shape(count, 1, count, false);
    shape.view.packing = packing;
    return shape;
}

} // namespace culimit
