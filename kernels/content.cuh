// What an operand of a library routine holds, as a pure function of position: where its elements
// lie, and a kind of Values that says what each one is.
#pragma once

#include "encoding.cuh"
#include "view.cuh"

namespace culimit {

// The value of a complex element is its whole number times this.
struct ComplexUnit {
    i64 real = 1;
    i64 imaginary = 0;
};

// The elements of each matrix that are NaN: one, or all of a row and all of a column.
struct NanCells {
    u64 row = kNoIndex;
    u64 column = kNoIndex;
    bool are_whole_lines = false;
};

CULIMIT_FUNCTION bool is_among(const NanCells& nans, const Cell& cell) {
    return nans.are_whole_lines ? cell.row == nans.row || cell.column == nans.column
                                : cell.row == nans.row && cell.column == nans.column;
}

template <class Values> struct Content {
    View view;
    Encoding encoding;
    Pattern gaps;
    // Whether to fill in what an output holds before the call, and not what it holds after.
    bool before_call;
    Values values;
    ComplexUnit unit = {};
    // Whether the call may leave anything in its elements, so that only its gaps are checked.
    bool is_scratch = false;
    // Where the manual says that the call does not read the output.
    bool poison_is_nan = false;
    // Whether its whole numbers are too long for its type, and may be rounded up or down.
    bool is_rounded = false;
    NanCells nans = {};
};

template <class Values>
CULIMIT_FUNCTION i64 unit_at(const Content<Values>& content, const Cell& cell) {
    return cell.imaginary ? content.unit.imaginary : content.unit.real;
}

// What an element should hold, and what it held before the call.
struct Expected {
    u64 bits;
    u64 before;
};

template <class Values> CULIMIT_FUNCTION u64 poison_for(const Content<Values>& content, u64 bits) {
    const bool is_nan = content.poison_is_nan && content.encoding.exponent_bits != 0;
    return (is_nan ? ~u64{0} : ~bits) & element_mask(content.encoding.bytes);
}

// Values that are whole numbers define whole_at(values, cell), and may define this: what the
// element holds before the call, where 0 stands for poison. Others define the two after it.
template <class Values>
CULIMIT_FUNCTION i64 start_at(const Values& /*values*/, const Cell& /*cell*/) {
    return 0;
}

template <class Values>
CULIMIT_FUNCTION Expected expected_in(const Content<Values>& content, const Cell& cell) {
    const i64 unit = unit_at(content, cell);
    const u64 bits = encode_whole(unit * whole_at(content.values, cell), content.encoding);
    const i64 start = unit * start_at(content.values, cell);
    return {bits, start != 0 ? encode_whole(start, content.encoding) : poison_for(content, bits)};
}

template <class Values>
CULIMIT_FUNCTION ElementCheck compare_in(const Content<Values>& content, const Cell& cell,
                                         u64 actual) {
    const Expected expected = expected_in(content, cell);
    // What is expected has been rounded toward 0, so this is the number on the other side.
    const bool is_rounded_up = content.is_rounded && actual == expected.bits + 1;
    return {expected.bits, same_value(expected.bits, actual, content.encoding) || is_rounded_up,
            actual == expected.before, 0};
}

template <class Values>
CULIMIT_FUNCTION u64 bits_to_fill(const Content<Values>& content, i64 index) {
    const Cell cell = cell_at(content.view, index);
    if (!cell.inside) {
        return pattern_element(content.gaps, index, content.encoding.bytes);
    }
    const Expected expected = expected_in(content, cell);
    if (is_among(content.nans, cell)) {
        // An output that should become NaN must not start as one.
        return content.before_call ? 0 : element_mask(content.encoding.bytes);
    }
    return content.before_call ? expected.before : expected.bits;
}

// Values that lie in another buffer may be told how to `read` it.
template <class Values, class... Read>
CULIMIT_FUNCTION ElementCheck compare_element(const Content<Values>& content, i64 index, u64 actual,
                                              const Read&... read) {
    const Cell cell = cell_at(content.view, index);
    if (cell.inside && is_among(content.nans, cell)) {
        // The imaginary part of a Hermitian diagonal is set to 0.
        return {element_mask(content.encoding.bytes),
                is_nan(actual, content.encoding) || cell.imaginary, false, 0};
    }
    if (cell.inside) {
        return content.is_scratch ? ElementCheck{actual, true, false, 0}
                                  : compare_in(content, cell, actual, read...);
    }
    const u64 gap = pattern_element(content.gaps, index, content.encoding.bytes);
    return {gap, actual == gap, false, 0};
}

} // namespace culimit
