// A signal and its discrete Fourier transform that both have one magnitude throughout, so that
// every input counts in every output. With c of n's parity, by the reciprocity of quadratic Gauss
// sums:
//     x[t] = exp(i pi t (t + c) / n)        X[k] = sqrt(n) exp(i pi (n - (c - 2k)^2) / 4n)
// In several dimensions each is the product of one such factor for each. A real signal is the real
// part of x. Phases are reduced in integers, and so are exact at any size below 2^40.
#pragma once

#include "arithmetic.cuh"
#include "periodic.cuh"
#include "scramble.cuh"

namespace culimit {

// The quotient that doubles give is off by at most one.
CULIMIT_FUNCTION u64 product_modulo(u64 left, u64 right, u64 modulus) {
    const double estimate =
        static_cast<double>(left) * static_cast<double>(right) / static_cast<double>(modulus);
    const u64 rest = left * right - static_cast<u64>(estimate) * modulus;
    return static_cast<i64>(rest) < 0 ? rest + modulus : rest >= modulus ? rest - modulus : rest;
}

// Each matrix is a signal, or its transform. A column is a line along the first dimension. Each of
// a batch has an amplitude and a c of its own.
struct Chirp {
    bool is_spectrum;
    bool has_real_signal;
    // Whether a real signal lies in a complex operand, as for a transform in place.
    bool holds_pairs;
    u64 lengths[3];
    double magnitude;
    Periodic amplitudes;
    u64 salt;
    // The error allowed, as a share of the amplitude.
    double tolerance;
};

CULIMIT_FUNCTION double amplitude_at(const Chirp& values, const Cell& cell) {
    return values.magnitude * static_cast<double>(1 + periodic_at(values.amplitudes, cell.batch));
}

// One factor's phase, in units of pi / 4n.
CULIMIT_FUNCTION u64 phase_in(const Chirp& values, u64 n, u64 at, u64 salt) {
    const u64 c = n % 2 + 2 * high_product(scramble(salt), n);
    const u64 distance = c > 2 * at ? c - 2 * at : 2 * at - c;
    return values.is_spectrum ? 9 * n - product_modulo(distance, distance, 8 * n)
                              : 4 * product_modulo(at, at + c, 2 * n);
}

// The real or imaginary part of x or X, with a magnitude of 1. With `mirrored`, that of X[-k].
CULIMIT_FUNCTION double part_at(const Chirp& values, const Cell& cell, bool mirrored) {
    u64 total = 1;
    u64 phase = 0;
    u64 at = cell.row;
    u64 rest = cell.column;
    CULIMIT_KEEP_ROLLED
    for (u64 axis = 0; axis < 3; ++axis) {
        const u64 n = axis == 0   ? values.lengths[0]
                      : axis == 1 ? values.lengths[1]
                                  : values.lengths[2];
        if (n > 1) {
            at = axis == 0 ? at : rest % n;
            rest = axis == 0 ? rest : rest / n;
            phase = phase * n + total * phase_in(values, n, mirrored && at != 0 ? n - at : at,
                                                 cell.batch + values.salt + (axis << 40));
            total *= n;
            phase -= phase >= 8 * total ? 8 * total : 0;
        }
    }
    const i64 shifted =
        static_cast<i64>(phase) - static_cast<i64>((cell.imaginary ? 6 : 4) * total);
    return -cos_pi(static_cast<double>(shifted) / static_cast<double>(4 * total));
}

CULIMIT_FUNCTION Cell signal_cell(const Chirp& values, const Cell& cell) {
    const u64 row = 2 * cell.row + (cell.imaginary ? 1 : 0);
    return values.holds_pairs ? Cell{row < values.lengths[0], row, cell.column, cell.batch, false}
                              : cell;
}

CULIMIT_FUNCTION double chirp_at(const Chirp& values, const Cell& stored) {
    const Cell cell = signal_cell(values, stored);
    // The spectrum of a real part is the mean of X[k] and the conjugate of X[-k].
    const u64 terms = values.is_spectrum && values.has_real_signal ? 2 : 1;
    double sum = 0;
    CULIMIT_KEEP_ROLLED
    for (u64 term = 0; term < terms && cell.inside; ++term) {
        const double part = part_at(values, cell, term != 0);
        sum += term != 0 && cell.imaginary ? -part : part;
    }
    return amplitude_at(values, cell) * (terms == 2 ? sum / 2 : sum);
}

} // namespace culimit
