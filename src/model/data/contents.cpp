#include "model/data/contents.h"

#include "model/data/patterns.h"

namespace culimit {

Divider divider(u64 divisor) {
    const auto shift = static_cast<u64>(std::bit_width(divisor - 1));
    return {divisor, static_cast<u64>(((u128{1} << (63 + shift)) + divisor - 1) / divisor), shift};
}

Cycle cycle(u64 length, u64 salt) {
    return {divider(length), salt % length};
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

Shape row_vector(u64 length, i64 increment) {
    Shape shape = column_vector(length, increment);
    shape.view.row_major = false;
    return shape;
}

Content content_of(Formula formula, ElementType type, u64 salt) {
    return {.formula = formula,
            .encoding = traits_of(type).encoding,
            .element_size = size_of(type),
            .gaps = noise(salt)};
}

} // namespace culimit
