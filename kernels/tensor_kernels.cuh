// The kernels that walk an operator's tensors.
#pragma once

#include "tensor.cuh"
#include "thread_tally.cuh"

namespace culimit {

CULIMIT_FUNCTION u64 own_position() {
    return u64{blockIdx.x} * kSpanBlock + threadIdx.x;
}

template <class Word>
CULIMIT_FUNCTION void fill_copies(const Walk& walk, const TensorPlace& place, u64 bits) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's argument holds it as a number.
    Word* next = reinterpret_cast<Word*>(walk.address) + place.offset;
    for (u32 copy = 0; copy < walk.copies; ++copy, next += walk.copy_stride) {
        *next = static_cast<Word>(bits);
    }
}

extern "C" __global__ void fill_tensor(Walk walk, TensorValues values) {
    if (own_position() >= walk.count) {
        return;
    }
    const TensorPlace place = place_in(walk, own_position());
    const u64 bits = tensor_bits(values, place, walk.encoding);
    walk.encoding.bytes == 1   ? fill_copies<u8>(walk, place, bits)
    : walk.encoding.bytes == 2 ? fill_copies<u16>(walk, place, bits)
    : walk.encoding.bytes == 4 ? fill_copies<u32>(walk, place, bits)
                               : fill_copies<u64>(walk, place, bits);
}

inline constexpr i64 kCopiesInFlight = 16;

// Gives the largest error.
template <class Word>
CULIMIT_FUNCTION double verify_copies(const Walk& walk, const TensorReference& reference,
                                      ThreadTally& own_tally) {
    const TensorPlace place = place_in(walk, own_position());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's argument holds it as a number.
    const Word* const first = reinterpret_cast<const Word*>(walk.address) + place.offset;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's argument holds it as a number.
    const Word expected = reinterpret_cast<const Word*>(reference.address)[place.folded_offset];
    const bool expects_poison = reference.is_poison_sure && expected == reference.poison;
    // The sum of its indices, whole and modulo 2^64.
    const i64 copies = walk.copies;
    own_tally.count = walk.copies;
    own_tally.low_word_sum =
        static_cast<u64>(copies * place.index + copies * (copies - 1) / 2 * walk.copy_index_stride);
    double largest = 0;
    CULIMIT_KEEP_ROLLED
    for (i64 start = 0; start < walk.copies; start += kCopiesInFlight) {
        Word found[kCopiesInFlight];
        const Word* next = first + start * walk.copy_stride;
        const auto left = static_cast<i32>(copies - start);
        CULIMIT_UNROLL
        for (i32 turn = 0; turn < kCopiesInFlight; ++turn, next += walk.copy_stride) {
            found[turn] = turn < left ? *next : expected;
        }
        bool differs = expects_poison;
        CULIMIT_UNROLL
        // NOLINTNEXTLINE(modernize-loop-convert): it is unrolled as the loop above is.
        for (i64 turn = 0; turn < kCopiesInFlight; ++turn) {
            differs |= found[turn] != expected;
        }
        // Read again, since an array that is indexed by a variable would not stay in registers.
        CULIMIT_KEEP_ROLLED
        for (i64 copy = start; differs && copy < start + kCopiesInFlight && copy < walk.copies;
             ++copy) {
            const Word actual = first[copy * walk.copy_stride];
            const double error = actual != expected || expects_poison
                                     ? tensor_error(reference, walk.encoding, expected, actual)
                                     : 0;
            largest = error > largest ? error : largest;
            if (error > reference.tolerance) {
                note_wrong(own_tally, place.index + copy * walk.copy_index_stride,
                           actual == reference.poison);
            }
        }
    }
    return largest;
}

extern "C" __global__ void verify_tensor(Walk walk, TensorReference reference, Tally* stripes) {
    ThreadTally own_tally;
    if (own_position() < walk.count) {
        const u32 bytes = walk.encoding.bytes;
        const double error = bytes == 1   ? verify_copies<u8>(walk, reference, own_tally)
                             : bytes == 2 ? verify_copies<u16>(walk, reference, own_tally)
                             : bytes == 4 ? verify_copies<u32>(walk, reference, own_tally)
                                          : verify_copies<u64>(walk, reference, own_tally);
        if (error != 0) {
            atomic_max(stripes[blockIdx.x % kTallyStripes].largest_error_bits, bits_of(error));
        }
    }
    add_to_tally(own_tally, 0, static_cast<i64>(reference.elements), stripes);
}

// Of the finite values other than 0: their count, the sum of their exponents as a double has them,
// and the largest. It reads only the first copy.
extern "C" __global__ void measure_tensor(Walk walk, Tally* stripes) {
    Tally& tally = stripes[blockIdx.x % kTallyStripes];
    u64 sums[] = {0, 0};
    if (own_position() < walk.count) {
        const i64 offset = place_in(walk, own_position()).offset * walk.encoding.bytes;
        const double size = magnitude_of(
            decode_real(DirectRead{}(walk.address + static_cast<u64>(offset), walk.encoding.bytes),
                        walk.encoding));
        if (size > 0 && size < kBoundlessError) {
            sums[0] = 1;
            sums[1] = bits_of(size) >> 52;
            atomic_max(tally.largest_error_bits, bits_of(size));
        }
    }
    if (block_sum(sums)) {
        atomic_add(tally.count, sums[0]);
        atomic_add(tally.low_word_sum, sums[1]);
    }
}

} // namespace culimit
