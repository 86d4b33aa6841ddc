// Where the elements of a library routine's operand lie in its buffer.
#pragma once

#include "divider.cuh"

namespace culimit {

// A batch of matrices: runs of neighbouring elements, `stride` apart.
struct View {
    Divider stride;
    Divider run_length;
    // In one matrix.
    Divider runs;
    Divider batch_stride;
    // The elements before the first matrix.
    u64 offset = 0;
    // Whether a run is a row, and not a column.
    bool row_major = false;
    // Whether the last run comes first, as with a negative increment.
    bool reversed = false;
    // The buffer of a complex operand holds real and imaginary parts in turn.
    bool is_complex = false;
    // Whether fills and checks count only the elements in use, and leave the gaps alone.
    bool skips_gaps = false;
};

struct Cell {
    // Otherwise it is in a gap between runs.
    bool inside;
    u64 row;
    u64 column;
    u64 batch;
    bool imaginary;
};

CULIMIT_FUNCTION Cell cell_at(const View& view, i64 index) {
    const u64 element = static_cast<u64>(index) >> (view.is_complex ? 1 : 0);
    const u64 batch = quotient(element - view.offset, view.batch_stride);
    const u64 in_matrix = element - view.offset - batch * view.batch_stride.divisor;
    const u64 stored = quotient(in_matrix, view.stride);
    const u64 in_run = in_matrix - stored * view.stride.divisor;
    if (element < view.offset || stored >= view.runs.divisor || in_run >= view.run_length.divisor) {
        return {false, 0, 0, 0, false};
    }
    const u64 run = view.reversed ? view.runs.divisor - 1 - stored : stored;
    return {true, view.row_major ? run : in_run, view.row_major ? in_run : run, batch,
            view.is_complex && (index & 1) != 0};
}

// The index in the buffer of the element that a fill or a check visits at that position.
CULIMIT_HOST_AND_DEVICE i64 index_at(const View& view, i64 position) {
    if (!view.skips_gaps) {
        return position;
    }
    const u64 part_bits = view.is_complex ? 1 : 0;
    const u64 element = static_cast<u64>(position) >> part_bits;
    const u64 run = quotient(element, view.run_length);
    const u64 batch = quotient(run, view.runs);
    const u64 index = view.offset + batch * view.batch_stride.divisor +
                      (run - batch * view.runs.divisor) * view.stride.divisor +
                      (element - run * view.run_length.divisor);
    return static_cast<i64>(index << part_bits | (static_cast<u64>(position) & part_bits));
}

} // namespace culimit
