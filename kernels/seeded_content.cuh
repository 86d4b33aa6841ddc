// The elements of an operand that holds Seeded values.
#pragma once

#include "content.cuh"
#include "seeded.cuh"

namespace culimit {

CULIMIT_FUNCTION u64 seeded_bits(const Seeded& values, const Cell& cell, Encoding encoding) {
    if (values.kind == SeededKind::poison) {
        return element_mask(encoding.bytes);
    }
    const double value = seeded_at(values, cell);
    return encoding.exponent_bits == 0 ? encode_whole(static_cast<i64>(value), encoding)
                                       : encode_real(value, encoding);
}

CULIMIT_FUNCTION Expected expected_in(const Content<Seeded>& content, const Cell& cell) {
    const u64 bits = seeded_bits(content.values, cell, content.encoding);
    return {bits, bits};
}

} // namespace culimit
