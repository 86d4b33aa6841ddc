// The layouts of library operands, and the parts that a Content is made of.
#pragma once

#include "kernels/content.cuh"
#include "kernels/copied.cuh"
#include "kernels/tolerance.cuh"
#include "model/data/element_type.h"

namespace culimit {

// The formulas of one argument of a user's kernel, which only the device can evaluate.
struct UserFormula {
    std::size_t argument;
    // The salts and numbers that they are evaluated with.
    std::vector<u64> words;
    Tolerance tolerance;
};

// What a buffer is filled with, or should hold.
using Source = std::variant<Pattern, Content, Copied, UserFormula>;

Divider divider(u64 divisor);
Cycle cycle(u64 length, u64 salt);

// A view, and the elements from its first to its last.
struct Shape {
    View view;
    u64 extent;
};

// Matrices back to back, with `leading` elements from one row, or column, to the next.
Shape matrices(u64 rows, u64 columns, u64 leading, bool row_major, u64 batch = 1);

// A BLAS vector, as one column or as one row.
Shape column_vector(u64 length, i64 increment);
Shape row_vector(u64 length, i64 increment);

Content content_of(Formula formula, ElementType type, u64 salt);

} // namespace culimit
