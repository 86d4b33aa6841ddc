// What an operand of a library routine holds, as a pure function of position: where its elements
// lie, and a kind of Values that says what each one is.
#pragma once

#include "divider.cuh"
#include "encoding.cuh"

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
    // The buffer of a complex operand holds real and imaginary parts in turn.
    bool is_complex = false;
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
    const u64 run = quotient(element, view.stride);
    const u64 in_run = element - run * view.stride.divisor;
    if (in_run >= view.run_length) {
        return {false, 0, 0, 0, false};
    }
    const u64 batch = quotient(run, view.runs);
    const u64 stored = run - batch * view.runs.divisor;
    const u64 in_matrix = view.reversed ? view.runs.divisor - 1 - stored : stored;
    return {true, view.row_major ? in_matrix : in_run, view.row_major ? in_run : in_matrix, batch,
            view.is_complex && (index & 1) != 0};
}

// 0, 1, ... period - 1, 0, ... An odd period tells apart positions that are a power of two apart.
struct Periodic {
    Divider period;
    u64 phase = 0;
};

CULIMIT_FUNCTION u64 periodic_at(const Periodic& sequence, u64 position) {
    return residue(position + sequence.phase, sequence.period);
}

template <class Values> struct Content {
    View view;
    Encoding encoding;
    Pattern gaps;
    // Whether to fill in what an output holds before the call, and not what it holds after.
    bool before_call;
    Values values;
};

// What an element should hold, and what it held before the call.
struct Expected {
    u64 bits;
    u64 before;
};

struct ElementCheck {
    u64 expected;
    bool is_right;
    bool is_unwritten;
    // Where there is a tolerance, in its units.
    double error;
};

// Values that are whole numbers define whole_at(values, cell), and may define this: what the
// element holds before the call, where 0 stands for poison. Others define the two after it.
template <class Values>
CULIMIT_FUNCTION i64 start_at(const Values& /*values*/, const Cell& /*cell*/) {
    return 0;
}

template <class Values>
CULIMIT_FUNCTION Expected expected_in(const Content<Values>& content, const Cell& cell) {
    const u64 bits = encode_whole(whole_at(content.values, cell), content.encoding);
    const i64 start = start_at(content.values, cell);
    return {bits, start != 0 ? encode_whole(start, content.encoding)
                             : ~bits & element_mask(content.encoding.bytes)};
}

template <class Values>
CULIMIT_FUNCTION ElementCheck compare_in(const Content<Values>& content, const Cell& cell,
                                         u64 actual) {
    const Expected expected = expected_in(content, cell);
    return {expected.bits, same_value(expected.bits, actual, content.encoding),
            actual == expected.before, 0};
}

template <class Values>
CULIMIT_FUNCTION u64 bits_to_fill(const Content<Values>& content, i64 index) {
    const Cell cell = cell_at(content.view, index);
    if (!cell.inside) {
        return pattern_element(content.gaps, index, content.encoding.bytes);
    }
    const Expected expected = expected_in(content, cell);
    return content.before_call ? expected.before : expected.bits;
}

template <class Values>
CULIMIT_FUNCTION ElementCheck compare_element(const Content<Values>& content, i64 index,
                                              u64 actual) {
    const Cell cell = cell_at(content.view, index);
    if (cell.inside) {
        return compare_in(content, cell, actual);
    }
    const u64 gap = pattern_element(content.gaps, index, content.encoding.bytes);
    return {gap, actual == gap, false, 0};
}

} // namespace culimit
