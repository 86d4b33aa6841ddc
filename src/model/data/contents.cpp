#include "model/data/contents.h"

#include "support/overloaded.h"

namespace culimit {

const View* view_of(const Source& source) {
    return std::visit(
        Overloaded{[]<class Values>(const Content<Values>& content) { return &content.view; },
                   [](const auto& /*other*/) -> const View* { return nullptr; }},
        source);
}

Periodic periodic(u64 period, u64 salt) {
    return {divider(period), salt % period};
}

Shape matrices(u64 rows, u64 columns, u64 leading, bool row_major, u64 batch) {
    const u64 runs = row_major ? rows : columns;
    const u64 run_length = row_major ? columns : rows;
    return {{divider(leading), run_length, divider(runs), row_major},
            checked_add(checked_multiply(checked_multiply(runs, batch) - 1, leading), run_length)};
}

Shape column_vector(u64 length, i64 increment) {
    Shape shape = matrices(length, 1, static_cast<u64>(std::abs(increment)), true);
    shape.view.reversed = increment < 0;
    return shape;
}

} // namespace culimit
