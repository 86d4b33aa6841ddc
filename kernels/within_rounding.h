// How far two right results may lie apart if they were summed or fused in different ways.
#pragma once

#include "generated.cuh"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace culimit {

inline int fraction_bits_of(Encoding encoding) {
    return static_cast<int>(8 * encoding.bytes - 1 - encoding.exponent_bits);
}

// 0 where the exponent is the least or the greatest. A reproducer's host cannot call decode_real.
inline double normal_magnitude(u64 bits, Encoding encoding) {
    const int fraction_bits = fraction_bits_of(encoding);
    const u64 one = u64{1} << fraction_bits;
    const int greatest = (1 << encoding.exponent_bits) - 1;
    const int exponent = static_cast<int>(bits >> fraction_bits) & greatest;
    return exponent % greatest == 0 ? 0
                                    : std::ldexp(static_cast<double>(one + bits % one),
                                                 exponent - greatest / 2 - fraction_bits);
}

// A unit or two in the last place. The wide types also hold the sums, whose errors add up.
inline double rounding_share(Encoding encoding) {
    return encoding.exponent_bits == 0
               ? 0
               : std::ldexp(encoding.bytes > 2 ? 512 : encoding.bytes, -fraction_bits_of(encoding));
}

// Of the values that `data` expects. Large ones, as of a mask, must not raise it, even if they are
// the most. `read` copies bytes to the host from an address.
template <class Read> double typical_magnitude(const Generated& data, const Read& read) {
    constexpr u64 kRun = 64;
    const u64 count = data.other_length.divisor;
    const u64 bytes = data.encoding.bytes;
    std::vector<double> magnitudes;
    for (u64 first = 0; first < count; first += std::max(kRun, count / kRun)) {
        std::vector<u8> run(std::min(kRun, count - first) * bytes);
        read(run.data(), data.other_address + first * bytes, run.size());
        for (u64 at = 0; at < run.size(); at += bytes) {
            u64 bits = 0;
            std::memcpy(&bits, &run[at], bytes);
            if (const double magnitude = normal_magnitude(bits, data.encoding); magnitude != 0) {
                magnitudes.push_back(magnitude);
            }
        }
    }
    std::sort(magnitudes.begin(), magnitudes.end());
    return magnitudes.empty() ? 0
                              : std::min(magnitudes[magnitudes.size() / 2],
                                         16 * magnitudes[magnitudes.size() / 32]);
}

// A value near 0 may be what is left of larger terms, so its error goes by their size.
template <class Read> Generated widened(Generated data, double share, const Read& read) {
    if (share != 0) {
        data.tolerance.absolute += share * typical_magnitude(data, read);
        data.tolerance.relative += share;
    }
    return data;
}

} // namespace culimit
