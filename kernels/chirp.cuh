// A signal and its discrete Fourier transform that both have one magnitude throughout, so that
// every input counts in every output. With c of n's parity, by the reciprocity of quadratic Gauss
// sums:
//     x[t] = exp(i pi t (t + c) / n)        X[k] = sqrt(n) exp(i pi (n - (c - 2k)^2) / 4n)
// Phases are reduced in integers, and so are exact at any length below 2^40.
#pragma once

#include "content.cuh"

namespace culimit {

// The quotient that doubles give is off by at most one.
CULIMIT_FUNCTION u64 product_modulo(u64 left, u64 right, u64 modulus) {
    const double estimate =
        static_cast<double>(left) * static_cast<double>(right) / static_cast<double>(modulus);
    const u64 rest = left * right - static_cast<u64>(estimate) * modulus;
    return static_cast<i64>(rest) < 0 ? rest + modulus : rest >= modulus ? rest - modulus : rest;
}

// The real or imaginary part of exp(i pi eighths / 4n), for `eighths` up to 9n.
CULIMIT_FUNCTION double part_of_turn(u64 eighths, u64 n, bool imaginary) {
    const i64 shifted = static_cast<i64>(eighths) - static_cast<i64>(imaginary ? 6 * n : 4 * n);
    return -cos_pi(static_cast<double>(shifted) / static_cast<double>(4 * n));
}

CULIMIT_FUNCTION double chirp(u64 t, u64 n, u64 c, bool imaginary) {
    return part_of_turn(4 * product_modulo(t, t + c, 2 * n), n, imaginary);
}

// Without its factor of sqrt(n).
CULIMIT_FUNCTION double chirp_spectrum(u64 k, u64 n, u64 c, bool imaginary) {
    const u64 distance = c > 2 * k ? c - 2 * k : 2 * k - c;
    return part_of_turn(9 * n - product_modulo(distance, distance, 8 * n), n, imaginary);
}

// Each column is a signal, or its transform. Each of a batch has an amplitude and a c of its own.
struct Chirp {
    bool is_spectrum;
    u64 length;
    double magnitude;
    Periodic amplitudes;
    u64 salt;
    // The error allowed, as a share of the amplitude.
    double tolerance;
};

CULIMIT_FUNCTION double amplitude_at(const Chirp& values, const Cell& cell) {
    return values.magnitude * static_cast<double>(1 + periodic_at(values.amplitudes, cell.batch));
}

CULIMIT_FUNCTION Expected expected_in(const Content<Chirp>& content, const Cell& cell) {
    const u64 n = content.values.length;
    const u64 c = n % 2 + 2 * high_product(scramble(cell.batch + content.values.salt), n);
    const double unit = content.values.is_spectrum ? chirp_spectrum(cell.row, n, c, cell.imaginary)
                                                   : chirp(cell.row, n, c, cell.imaginary);
    // The poison is a NaN, which no tolerance lets through.
    return {encode_real(amplitude_at(content.values, cell) * unit, content.encoding),
            element_mask(content.encoding.bytes)};
}

CULIMIT_FUNCTION ElementCheck compare_in(const Content<Chirp>& content, const Cell& cell,
                                         u64 actual) {
    const Expected expected = expected_in(content, cell);
    const double difference =
        (decode_real(actual, content.encoding) - decode_real(expected.bits, content.encoding)) /
        amplitude_at(content.values, cell);
    const double error = difference < 0 ? -difference : difference;
    return {expected.bits, error <= content.values.tolerance, actual == expected.before, error};
}

} // namespace culimit
