// What all kinds of product share: the C of alpha A B + beta C, and the matrices of a batch.
#pragma once

#include "periodic.cuh"

namespace culimit {

// C, which holds small positive numbers.
struct Addend {
    Periodic values;
    // One of these is 0 where a single row, column or matrix of C is broadcast.
    u64 row_step = 1;
    u64 column_step = 2;
    u64 batch_step = 1;
    // Whether the output is C itself.
    bool in_place = true;
};

CULIMIT_FUNCTION i64 addend_at(const Addend& addend, const Cell& cell) {
    const u64 position = addend.row_step * cell.row + addend.column_step * cell.column +
                         addend.batch_step * cell.batch;
    return static_cast<i64>(1 + periodic_at(addend.values, position));
}

// Each matrix of a batch starts that many rows of A, and columns of B, after the one before. It is
// 0 where all products share one matrix.
struct BatchSteps {
    u64 left = 1;
    u64 right = 1;
};

CULIMIT_FUNCTION u64 row_line(const BatchSteps& steps, const Cell& cell) {
    return cell.row + steps.left * cell.batch;
}

CULIMIT_FUNCTION u64 column_line(const BatchSteps& steps, const Cell& cell) {
    return cell.column + steps.right * cell.batch;
}

} // namespace culimit
