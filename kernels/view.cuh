// Where the elements of a library routine's operand lie in its buffer.
#pragma once

#include "arithmetic.cuh"
#include "cell.cuh"
#include "divider.cuh"

namespace culimit {

// cuFFT's advanced layout, in which a run has gaps too, and runs are grouped in planes.
struct Embedding {
    bool is_used = false;
    // From one element of a run to the next.
    Divider step;
    Divider runs_in_plane;
    Divider plane_stride;
    // The size of the batch, where all of it lies within each step; otherwise 1.
    Divider interleaved;
};

// BLAS's packed layout, in which a single run holds one triangle, column after column.
struct Packing {
    // Of the matrix; 0 where it is not packed.
    u64 order = 0;
    bool is_upper = false;
};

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
    Embedding embedding = {};
    Packing packing = {};
    // The size of the batch, where a run of each matrix lies within every stride; otherwise 1.
    Divider interleaved = {};
};

// `rest` counts elements from the first in use.
CULIMIT_FUNCTION Cell embedded_cell(const View& view, u64 rest, bool imaginary) {
    const Embedding& embedding = view.embedding;
    const u64 outer =
        embedding.interleaved.divisor > 1 ? 0 : take_multiples(rest, view.batch_stride);
    const u64 plane = take_multiples(rest, embedding.plane_stride);
    const u64 in_plane = take_multiples(rest, view.stride);
    const u64 row = take_multiples(rest, embedding.step);
    const u64 inner = take_multiples(rest, view.batch_stride);
    const u64 run = plane * embedding.runs_in_plane.divisor + in_plane;
    return {rest == 0 && inner < embedding.interleaved.divisor && row < view.run_length.divisor &&
                in_plane < embedding.runs_in_plane.divisor && run < view.runs.divisor,
            row, run, outer + inner, imaginary};
}

// Column j of an upper triangle starts at j (j + 1) / 2. A lower one is the same from the far end.
// The root is exact for any triangle of under 2^49 elements.
CULIMIT_FUNCTION Cell packed_cell(const View& view, u64 position, bool imaginary) {
    const u64 count = view.run_length.divisor;
    if (position >= count) {
        return {false, 0, 0, 0, false};
    }
    const bool is_upper = view.packing.is_upper;
    const u64 from_tip = is_upper ? position : count - 1 - position;
    const u64 column =
        (static_cast<u64>(square_root(static_cast<double>(8 * from_tip + 1))) - 1) / 2;
    const u64 row = from_tip - column * (column + 1) / 2;
    const u64 last = view.packing.order - 1;
    return {true, is_upper ? row : last - row, is_upper ? column : last - column, 0, imaginary};
}

CULIMIT_FUNCTION u64 packed_position(const Packing& packing, const Cell& cell) {
    const u64 twice_before = packing.is_upper ? cell.column * (cell.column + 1)
                                              : cell.column * (2 * packing.order - cell.column - 1);
    return twice_before / 2 + cell.row;
}

CULIMIT_FUNCTION Cell cell_at(const View& view, i64 index) {
    const u64 element = static_cast<u64>(index) >> (view.is_complex ? 1 : 0);
    const bool imaginary = view.is_complex && (index & 1) != 0;
    if (element < view.offset) {
        return {false, 0, 0, 0, false};
    }
    u64 in_run = element - view.offset;
    if (view.embedding.is_used) {
        return embedded_cell(view, in_run, imaginary);
    }
    if (view.packing.order != 0) {
        return packed_cell(view, in_run, imaginary);
    }
    if (view.interleaved.divisor > 1) {
        const u64 run = take_multiples(in_run, view.stride);
        const u64 batch = take_multiples(in_run, view.batch_stride);
        return {batch < view.interleaved.divisor && in_run < view.run_length.divisor,
                view.row_major ? run : in_run, view.row_major ? in_run : run, batch, imaginary};
    }
    const u64 batch = take_multiples(in_run, view.batch_stride);
    const u64 stored = take_multiples(in_run, view.stride);
    const u64 run = view.reversed ? view.runs.divisor - 1 - stored : stored;
    return {stored < view.runs.divisor && in_run < view.run_length.divisor,
            view.row_major ? run : in_run, view.row_major ? in_run : run, batch, imaginary};
}

// The inverse of cell_at, for a view with no embedding.
CULIMIT_FUNCTION i64 index_of(const View& view, const Cell& cell) {
    const u64 run = view.row_major ? cell.row : cell.column;
    const u64 in_matrix =
        view.packing.order != 0
            ? packed_position(view.packing, cell)
            : (view.reversed ? view.runs.divisor - 1 - run : run) * view.stride.divisor +
                  (view.row_major ? cell.column : cell.row);
    const u64 element = view.offset + cell.batch * view.batch_stride.divisor + in_matrix;
    return static_cast<i64>(view.is_complex ? 2 * element + (cell.imaginary ? 1 : 0) : element);
}

// The index in the buffer of the element that a fill or a check visits at that position.
CULIMIT_HOST_AND_DEVICE i64 index_at(const View& view, i64 position) {
    if (!view.skips_gaps) {
        return position;
    }
    const Embedding& embedding = view.embedding;
    const u64 part_bits = view.is_complex ? 1 : 0;
    u64 inner = static_cast<u64>(position) >> part_bits;
    u64 in_run = take_multiples(inner, embedding.interleaved);
    u64 within_stride = take_multiples(in_run, view.run_length);
    u64 run = take_multiples(within_stride, view.interleaved);
    const u64 batch = take_multiples(run, view.runs) + inner + within_stride;
    const u64 plane = embedding.is_used ? take_multiples(run, embedding.runs_in_plane) : 0;
    const u64 index = view.offset + batch * view.batch_stride.divisor +
                      plane * embedding.plane_stride.divisor + run * view.stride.divisor +
                      in_run * embedding.step.divisor;
    return static_cast<i64>(index << part_bits | (static_cast<u64>(position) & part_bits));
}

} // namespace culimit
