#include "product.h"

#include "support/environment_variable.h"

#include <cblas.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace fake {
namespace {

double from_half(unsigned bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const double magnitude =
        std::ldexp((exponent != 0 ? 1024 : 0) + (bits & 1023), std::max(exponent, 1) - 25);
    return bits >> 15 != 0 ? -magnitude : magnitude;
}

// Rounds to nearest, as the real library does.
std::uint16_t to_narrow_float(double value, int fraction_bits, int bias) {
    int exponent = 0;
    const long significand =
        std::lrint(std::ldexp(std::frexp(std::abs(value), &exponent), fraction_bits + 1));
    const long magnitude =
        value == 0 ? 0 : (static_cast<long>(exponent + bias - 2) << fraction_bits) + significand;
    return static_cast<std::uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0));
}

std::vector<double> gather(const Matrix& matrix, long rows, long columns, long batch) {
    std::vector<double> dense;
    for (long row = 0; row < rows; ++row) {
        for (long column = 0; column < columns; ++column) {
            dense.push_back(load(matrix.data, matrix.type,
                                 row * matrix.row_step + column * matrix.column_step +
                                     batch * matrix.batch_step));
        }
    }
    return dense;
}

void spoil(std::vector<double>& a, long m, long k) {
    const auto at = [&](long row, long term) -> double& {
        return a[static_cast<std::size_t>(row * k + term)];
    };
    const long chosen = std::atol(culimit::environment_variable("FAKE_TERM").c_str());
    const long term = chosen < 0 ? k + chosen : chosen;
    const bool misplaces = asked_to("misplace_term");
    const double factor = asked_to("drop_term") ? 0 : asked_to("double_term") ? 2 : 1;
    const long first_lost = asked_to("drop_tail") ? k - k % 64 : k;
    for (long row = 0; row < m; ++row) {
        at(row, term) = misplaces ? at(row, 0) : at(row, term) * factor;
        for (long lost = first_lost; lost < k; ++lost) {
            at(row, lost) = 0;
        }
    }
    if (asked_to("misplace_row")) {
        std::copy_n(&at(0, 0), k, &at(m - 1, 0));
    }
}

} // namespace

bool asked_to(const std::string& effect) {
    return culimit::environment_variable("FAKE_BLAS") == effect;
}

double load(const void* data, Type type, long index) {
    switch (type) {
    case f32:
        return static_cast<const float*>(data)[index];
    case f64:
        return static_cast<const double*>(data)[index];
    case f16:
        return from_half(static_cast<const std::uint16_t*>(data)[index]);
    case bf16:
        return std::bit_cast<float>(std::uint32_t{static_cast<const std::uint16_t*>(data)[index]}
                                    << 16);
    case i8:
        return static_cast<const std::int8_t*>(data)[index];
    default:
        return static_cast<const int*>(data)[index];
    }
}

void store(void* data, Type type, long index, double value) {
    if (type == f32) {
        static_cast<float*>(data)[index] = static_cast<float>(value);
    } else if (type == f64) {
        static_cast<double*>(data)[index] = value;
    } else if (type == i32) {
        static_cast<int*>(data)[index] = static_cast<int>(value);
    } else {
        static_cast<std::uint16_t*>(data)[index] =
            type == f16 ? to_narrow_float(value, 10, 15) : to_narrow_float(value, 7, 127);
    }
}

int multiply(Sizes sizes, double alpha, Matrix a, Matrix b, double beta, Matrix c) {
    if (asked_to("not_supported") || asked_to("internal_error")) {
        return asked_to("not_supported") ? 15 : 14;
    }
    const auto [m, n, k, batches] = sizes;
    void* const out = const_cast<void*>(c.data);
    for (long batch = 0; batch < batches && !asked_to("do_nothing"); ++batch) {
        std::vector<double> left = gather(a, m, k, asked_to("misplace_batch") ? batch % 4 : batch);
        spoil(left, m, k);
        std::vector<double> result = gather(c, m, n, batch);
        const auto narrow = [](long size) { return static_cast<int>(size); };
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, narrow(m), narrow(n), narrow(k),
                    alpha, left.data(), narrow(k), gather(b, k, n, batch).data(), narrow(n), beta,
                    result.data(), narrow(n));
        for (long at = 0; at < m * n; ++at) {
            store(out, c.type, at / n * c.row_step + at % n * c.column_step + batch * c.batch_step,
                  result[static_cast<std::size_t>(at)]);
        }
    }
    if (asked_to("write_gap")) {
        store(out, c.type, m, 1);
    }
    return 0;
}

} // namespace fake
