// A user's buffer that has no formula, as Data.
#pragma once

#include "generated.cuh"

inline Generated with_other(Generated data, const void* other) {
    data.other_address = (u64)other;
    return data;
}

CULIMIT_FUNCTION u64 bits_before(const Generated& data, i64 index, u64 /*size*/) {
    return bits_to_fill(data, index);
}

CULIMIT_FUNCTION bool holds(const Generated& data, i64 index, u64 /*size*/, u64 actual,
                            u64& expected) {
    const ElementCheck seen = compare_element(data, index, actual);
    expected = seen.expected;
    return seen.is_right;
}
