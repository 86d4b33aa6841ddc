// Fills and checks the tensors of an operator, which have any strides and repeat along some axes.
#pragma once

#include "direct_read.cuh"
#include "divider.cuh"
#include "encoding.cuh"

namespace culimit {

inline constexpr u32 kMostTensorAxes = 8;
inline constexpr u64 kPastAnyAxis = u64{1} << 62;

// A long axis as a head, a middle that repeats, and a tail. Folded, it has one period of the
// middle.
struct Fold {
    u64 head = kPastAnyAxis;
    Divider period;
    u64 tail = kPastAnyAxis;
};

CULIMIT_HOST_AND_DEVICE u64 folded(const Fold& fold, u64 at) {
    return at < fold.head   ? at
           : at < fold.tail ? fold.head + residue(at - fold.head, fold.period)
                            : fold.head + fold.period.divisor + (at - fold.tail);
}

struct WalkedAxis {
    Divider extent;
    u64 first;
    // In elements: of the tensor, of the folded one, and of a tightly packed one of the same shape.
    i64 stride;
    i64 folded_stride;
    i64 index_stride;
    Fold fold;
};

// A box of a tensor, and copies of it that lie whole periods further on. A thread takes one element
// of the box and all of its copies, so it works out their common value only once.
struct Walk {
    u64 address;
    Encoding encoding;
    u64 count;
    u32 rank;
    u32 copies;
    i64 copy_stride;
    i64 copy_index_stride;
    // The one with the least stride first.
    WalkedAxis axes[kMostTensorAxes];
};

struct TensorPlace {
    i64 offset;
    i64 folded_offset;
    i64 index;
    // The sum of its folded positions on the axes that repeat.
    u64 row;
    bool is_in_middle;
};

CULIMIT_FUNCTION TensorPlace place_in(const Walk& walk, u64 position) {
    TensorPlace place{};
    CULIMIT_UNROLL
    for (u32 number = 0; number < kMostTensorAxes; ++number) {
        if (number < walk.rank) {
            const WalkedAxis& axis = walk.axes[number];
            u64 at = position;
            position = take_multiples(at, axis.extent);
            at += axis.first;
            const u64 short_at = folded(axis.fold, at);
            place.offset += static_cast<i64>(at) * axis.stride;
            place.folded_offset += static_cast<i64>(short_at) * axis.folded_stride;
            place.index += static_cast<i64>(at) * axis.index_stride;
            place.row += axis.fold.head != kPastAnyAxis ? short_at : 0;
            place.is_in_middle |= at >= axis.fold.head && at < axis.fold.tail;
        }
    }
    return place;
}

struct TensorValues {
    u64 salt;
    double least;
    double width;
    bool has_empty_middle;
    // An index from `far_from` on is moved that far, to the end of the long axis that it points to.
    u64 far_from = kPastAnyAxis;
    u64 far_shift = 0;
};

CULIMIT_FUNCTION u64 tensor_bits(const TensorValues& values, const TensorPlace& place,
                                 Encoding encoding) {
    if (values.has_empty_middle && place.is_in_middle) {
        return 0;
    }
    const u64 hash = scramble(scramble(static_cast<u64>(place.folded_offset) + values.salt));
    if (encoding.exponent_bits == 0) {
        const u64 above = high_product(hash, static_cast<u64>(values.width) + 1);
        return static_cast<u64>(static_cast<i64>(values.least)) + above +
               (above >= values.far_from ? values.far_shift : 0);
    }
    // Each row has its own share of the range, or long rows would all have the same statistics.
    const auto share = static_cast<float>(32 - static_cast<u32>(place.row) * 11 % 25);
    const float unit = (static_cast<float>(hash >> 40) * 0x1p-24F - 0.5F) * share * 0x1p-5F + 0.5F;
    return encode_real(values.least + values.width * unit, encoding);
}

// The tensor of a small run that a larger one must agree with.
struct TensorReference {
    u64 address;
    // An error is a share of the expected value and this together.
    double typical;
    double tolerance;
    u64 poison;
    // No right result holds the poison.
    bool is_poison_sure;
    u64 elements;
};

inline constexpr double kBoundlessError = 1e300;

CULIMIT_FUNCTION double tensor_error(const TensorReference& reference, Encoding encoding,
                                     u64 expected, u64 actual) {
    if (encoding.exponent_bits == 0 || (reference.is_poison_sure && actual == reference.poison)) {
        return kBoundlessError;
    }
    const double wanted = decode_real(expected, encoding);
    const double found = decode_real(actual, encoding);
    if (wanted == found || (wanted != wanted && found != found)) {
        return 0;
    }
    const double error = magnitude_of(found - wanted) / (magnitude_of(wanted) + reference.typical);
    return error < kBoundlessError ? error : kBoundlessError;
}

} // namespace culimit
