// The operands and results of library routines, as pure functions of position.
#pragma once

#include "chirp.cuh"
#include "encoding.cuh"
#include "terms.cuh"

namespace culimit {

// How a batch of matrices lies in a buffer: runs of neighbouring elements, `stride` apart.
struct View {
    Divider stride;
    u64 run_length = 1;
    // In one matrix.
    Divider runs;
    // Whether a run is a row, and not a column.
    bool row_major = false;
    // Whether the last run comes first, as with a negative increment.
    bool reversed = false;
};

struct Cell {
    // Otherwise it is in a gap between runs.
    bool inside;
    u64 row;
    u64 column;
    u64 batch;
};

CULIMIT_FUNCTION Cell cell_at(const View& view, u64 index) {
    const u64 run = quotient(index, view.stride);
    const u64 in_run = index - run * view.stride.divisor;
    if (in_run >= view.run_length) {
        return {false, 0, 0, 0};
    }
    const u64 batch = quotient(run, view.runs);
    const u64 stored = run - batch * view.runs.divisor;
    const u64 in_matrix = view.reversed ? view.runs.divisor - 1 - stored : stored;
    return {true, view.row_major ? in_matrix : in_run, view.row_major ? in_run : in_matrix, batch};
}

enum class Formula : u32 {
    // A row is a line and a column is a term; see terms.cuh.
    operand,
    // alpha x the sum of the terms + beta x the starting value.
    product,
    // The same for a left operand with `per_row` entries in a row, at these columns.
    sparse_product,
    sparse_columns,
    // alpha x row + beta.
    ramp,
    // Rows are real and imaginary parts in turn.
    signal,
    spectrum,
};

struct Content {
    Formula formula = Formula::operand;
    Encoding encoding = Encoding::integer;
    u64 element_size = 1;
    View view;
    Pattern gaps{};
    // Stands for what an output holds before the call: poison, or the values that beta scales.
    bool before_call = false;

    Cycle rows;
    Cycle columns;
    Cycle starts;
    Terms terms;
    RankSums ranks;
    i64 alpha = 1;
    i64 beta = 0;
    // In an operand, this row holds alpha instead.
    u64 peak_row = kNoIndex;

    // A sparse row has one entry in each band of columns; the last band ends at the last column.
    u64 per_row = 0;
    Divider band;
    u64 first_band = 0;

    // Of a signal or spectrum: its magnitude, and the error allowed as a share of that.
    double magnitude = 0;
    double tolerance = 0;
};

CULIMIT_FUNCTION u64 sparse_column(const Content& content, u64 row, u64 entry) {
    return content.first_band + (entry + 1) * content.band.divisor - 1 - residue(row, content.band);
}

CULIMIT_FUNCTION i64 starting_value(const Content& content, const Cell& cell) {
    return static_cast<i64>(1 + digit(content.starts, cell.row + 2 * cell.column + cell.batch));
}

CULIMIT_FUNCTION i64 product_value(const Content& content, const Cell& cell) {
    const u64 left = digit(content.rows, cell.row + cell.batch);
    const u64 right = digit(content.columns, cell.column + cell.batch);
    u64 sum = sum_of_terms(content.ranks, left, right);
    CULIMIT_KEEP_ROLLED
    for (u64 entry = 0; entry < content.per_row; ++entry) {
        sum += (left + 1 + digit(content.terms.ranks, entry)) *
               (right + 1 + digit(content.terms.ranks, sparse_column(content, cell.row, entry)));
    }
    return content.alpha * static_cast<i64>(sum) +
           (content.beta != 0 ? content.beta * starting_value(content, cell) : 0);
}

CULIMIT_FUNCTION i64 whole_value(const Content& content, const Cell& cell) {
    if (content.formula == Formula::operand) {
        const u64 rank = rank_of(content.terms, cell.column);
        const u64 weight = rank != 0 ? digit(content.rows, cell.row + cell.batch) + rank : 0;
        return cell.row == content.peak_row ? content.alpha : static_cast<i64>(weight);
    }
    if (content.formula == Formula::ramp) {
        return content.alpha * static_cast<i64>(cell.row) + content.beta;
    }
    return content.formula == Formula::sparse_columns
               ? static_cast<i64>(sparse_column(content, cell.row, cell.column))
               : product_value(content, cell);
}

CULIMIT_FUNCTION bool is_wave(const Content& content) {
    return content.formula == Formula::signal || content.formula == Formula::spectrum;
}

// Each signal of a batch has an amplitude and a frequency shift of its own.
CULIMIT_FUNCTION double amplitude(const Content& content, const Cell& cell) {
    return content.magnitude * static_cast<double>(1 + digit(content.rows, cell.batch));
}

CULIMIT_FUNCTION double wave_value(const Content& content, const Cell& cell) {
    const u64 n = content.view.run_length / 2;
    const u64 c = n % 2 + 2 * high_product(scramble(cell.batch + content.terms.salt), n);
    const bool imaginary = cell.row % 2 != 0;
    return amplitude(content, cell) * (content.formula == Formula::signal
                                           ? chirp(cell.row / 2, n, c, imaginary)
                                           : chirp_spectrum(cell.row / 2, n, c, imaginary));
}

// What an element should hold, and what it held before the call.
struct Expected {
    u64 bits;
    u64 before;
};

CULIMIT_FUNCTION Expected expected_at(const Content& content, const Cell& cell, i64 index) {
    const u64 mask = element_mask(content.element_size);
    if (!cell.inside) {
        const u64 gap = pattern_element(content.gaps, index, content.element_size);
        return {gap, gap};
    }
    if (is_wave(content)) {
        // The poison is a NaN, which no tolerance lets through.
        return {encode_real(wave_value(content, cell), content.encoding), mask};
    }
    const u64 bits =
        encode_whole(whole_value(content, cell), content.encoding, content.element_size);
    const bool is_scaled = content.formula == Formula::product && content.beta != 0;
    return {bits, is_scaled ? encode_whole(starting_value(content, cell), content.encoding,
                                           content.element_size)
                            : ~bits & mask};
}

// Of an element of a wave, as a share of the wave's magnitude.
CULIMIT_FUNCTION double wave_error(const Content& content, const Cell& cell, u64 expected,
                                   u64 actual) {
    const double error =
        (decode_real(actual, content.encoding) - decode_real(expected, content.encoding)) /
        amplitude(content, cell);
    return error < 0 ? -error : error;
}

CULIMIT_FUNCTION bool is_right(const Content& content, const Cell& cell, u64 expected, u64 actual) {
    if (cell.inside && is_wave(content)) {
        return wave_error(content, cell, expected, actual) <= content.tolerance;
    }
    return same_value(expected, actual, cell.inside ? content.encoding : Encoding::integer,
                      content.element_size);
}

} // namespace culimit
