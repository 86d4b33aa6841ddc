// A signal and its discrete Fourier transform that both have one magnitude throughout, so that
// every input counts in every output. With c of n's parity, by the reciprocity of quadratic Gauss
// sums:
//     x[t] = exp(i pi t (t + c) / n)        X[k] = sqrt(n) exp(i pi (n - (c - 2k)^2) / 4n)
// Phases are reduced in integers, and so are exact at any length below 2^40.
#pragma once

#include "arithmetic.cuh"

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

} // namespace culimit
