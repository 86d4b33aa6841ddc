#include "product.h"

#include "kernels.h"
#include "support/environment_variable.h"

#include <cblas.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace fake {
namespace {

double from_narrow_float(unsigned bits, int exponent_bits, int fraction_bits) {
    const int exponent = static_cast<int>(bits >> fraction_bits) & ((1 << exponent_bits) - 1);
    const unsigned one = 1U << fraction_bits;
    // e4m3 has one NaN of each sign, and no infinity.
    if (exponent + 1 == 1 << exponent_bits && (exponent_bits != 4 || bits % one == one - 1)) {
        return bits % one != 0 ? NAN : INFINITY;
    }
    const double magnitude =
        std::ldexp((exponent != 0 ? one : 0) + bits % one,
                   std::max(exponent, 1) + 1 - (1 << (exponent_bits - 1)) - fraction_bits);
    return bits >> (exponent_bits + fraction_bits) != 0 ? -magnitude : magnitude;
}

// Rounds to nearest, as the real library does.
std::uint16_t to_narrow_float(double value, int exponent_bits, int fraction_bits) {
    const int sign = 1 << (exponent_bits + fraction_bits);
    if (std::isnan(value)) {
        return static_cast<std::uint16_t>(sign - 1);
    }
    const int least = 2 - (1 << (exponent_bits - 1));
    const int exponent = value != 0 ? std::max(least, std::ilogb(value)) : least;
    const long magnitude = (static_cast<long>(exponent - least) << fraction_bits) +
                           std::lrint(std::ldexp(std::abs(value), fraction_bits - exponent));
    return static_cast<std::uint16_t>(magnitude | (std::signbit(value) ? sign : 0));
}

std::vector<double> gather(const Matrix& matrix, long rows, long columns, long batch, int part,
                           bool wraps = false) {
    std::vector<double> dense;
    dense.reserve(static_cast<std::size_t>(rows * columns));
    const double sign = part == 1 && matrix.is_conjugated ? -1 : 1;
    for (long row = 0; row < rows; ++row) {
        for (long column = 0; column < columns; ++column) {
            const long offset = row * matrix.row_step + column * matrix.column_step;
            dense.push_back(
                sign * load(matrix.data, matrix.type,
                            (wraps ? static_cast<int>(offset) : offset) + batch * matrix.batch_step,
                            part));
        }
    }
    return dense;
}

void spoil(std::vector<double>& a, long m, long k, long lost_terms) {
    const auto at = [&](long row, long term) -> double& {
        return a[static_cast<std::size_t>(row * k + term)];
    };
    const long chosen =
        std::strtol(culimit::environment_variable("FAKE_TERM").c_str(), nullptr, 10);
    const long term = chosen < 0 ? k + chosen : chosen;
    const bool misplaces = asked_to("misplace_term");
    const double factor = asked_to("drop_term") ? 0 : asked_to("double_term") ? 2 : 1;
    // As a kernel does that splits k in 9, and whose parts are whole tiles.
    lost_terms = asked_to("drop_split_tail") && k >= 288 && k / 9 % 32 == 0 ? k % 9 : lost_terms;
    const long first_lost = asked_to("drop_tail") ? k - k % 64 : k - lost_terms;
    for (long row = 0; row < m; ++row) {
        at(row, term) = misplaces ? at(row, 0) : at(row, term) * factor;
        for (long lost = first_lost; lost < k; ++lost) {
            at(row, lost) = 0;
        }
    }
    // As a kernel does that rounds its loads to 4 terms, in tiles of FAKE_TERM.
    for (long lost = 0; asked_to("drop_in_tiles") && lost < k; ++lost) {
        const long in_tile = (lost + chosen - k % chosen) % chosen;
        for (long row = 0; row < m && lost >= k % chosen && in_tile < (4 - k % 4) % 4; ++row) {
            at(row, lost) = 0;
        }
    }
    // As a kernel does that clamps its loads with fmax.
    for (std::size_t index = 0; asked_to("swallow_nan") && index < a.size(); ++index) {
        a[index] = std::isnan(a[index]) ? 0 : a[index];
    }
    if (asked_to("misplace_row")) {
        std::copy_n(&at(0, 0), k, &at(m - 1, 0));
    }
}

// The flaws that depend on values. `start` is the element of C.
double spoiled_result(double value, double start, Type type) {
    static long calls = 0;
    if (asked_to("narrow_sums") && size_of(type) == 2) {
        // Adding small terms in 16 bits gets no further.
        return std::min(value, type == bf16 ? 4096.0 : 32768.0);
    }
    return asked_to("read_ignored_c") ? value + 0 * start
           : asked_to("unsteady") && value != std::round(value)
               ? value * (1 + 0x1p-22 * static_cast<double>(++calls % 7))
               : value;
}

} // namespace

bool asked_to(const std::string& effect) {
    static const std::string asked = culimit::environment_variable("FAKE_BLAS");
    return asked == effect;
}

long size_of(Type type) {
    return is_complex(type)              ? 2 * size_of(part_of(type))
           : type == f64                 ? 8
           : type == f32 || type == i32  ? 4
           : type == f16 || type == bf16 ? 2
                                         : 1;
}

double load(const void* data, Type type, long index, int part) {
    if (is_complex(type)) {
        return load(data, part_of(type), 2 * index + part);
    }
    switch (type) {
    case f32:
        return static_cast<const float*>(data)[index];
    case f64:
        return static_cast<const double*>(data)[index];
    case e4m3:
        return from_narrow_float(static_cast<const std::uint8_t*>(data)[index], 4, 3);
    case e5m2:
        return from_narrow_float(static_cast<const std::uint8_t*>(data)[index], 5, 2);
    case f16:
        return from_narrow_float(static_cast<const std::uint16_t*>(data)[index], 5, 10);
    case bf16:
        return std::bit_cast<float>(std::uint32_t{static_cast<const std::uint16_t*>(data)[index]}
                                    << 16);
    case i8:
        return static_cast<const std::int8_t*>(data)[index];
    default:
        return static_cast<const int*>(data)[index];
    }
}

void store(void* data, Type type, long index, double value, int part) {
    if (is_complex(type)) {
        store(data, part_of(type), 2 * index + part, value);
    } else if (type == f32) {
        static_cast<float*>(data)[index] = static_cast<float>(value);
    } else if (type == f64) {
        static_cast<double*>(data)[index] = value;
    } else if (type == i8) {
        static_cast<std::int8_t*>(data)[index] = static_cast<std::int8_t>(value);
    } else if (type == i32) {
        static_cast<int*>(data)[index] = static_cast<int>(value);
    } else if (type == e4m3 || type == e5m2) {
        static_cast<std::uint8_t*>(data)[index] = static_cast<std::uint8_t>(
            type == e4m3 ? to_narrow_float(value, 4, 3) : to_narrow_float(value, 5, 2));
    } else {
        static_cast<std::uint16_t*>(data)[index] =
            type == f16 ? to_narrow_float(value, 5, 10) : to_narrow_float(value, 8, 7);
    }
}

int multiply(Sizes sizes, double alpha, Matrix a, Matrix b, double beta, Matrix c, Matrix d,
             int rank) {
    if (asked_to("not_supported") || asked_to("internal_error")) {
        return asked_to("not_supported") ? 15 : 14;
    }
    const Flaws flaws = launch_product(sizes, a, b, d, rank);
    if (flaws.is_captured || flaws.status != 0) {
        return flaws.status;
    }
    const auto [m, n, k, batches] = sizes;
    const auto narrow = [](long size) { return static_cast<int>(size); };
    void* const out = const_cast<void*>(d.data);
    const bool misplaces_batch = asked_to("misplace_batch");
    const bool has_flaw_of_values =
        asked_to("narrow_sums") || asked_to("read_ignored_c") || asked_to("unsteady");
    const int parts = is_complex(d.type) ? 2 : 1;
    for (long batch = 0, end = asked_to("do_nothing") ? 0 : batches; batch < end; ++batch) {
        std::array<std::vector<double>, 2> result;
        for (int part = 0; part < parts; ++part) {
            result.at(static_cast<std::size_t>(part)) = gather(c, m, n, batch, part);
        }
        // The parts of a complex product: ac - bd, and ad + bc.
        for (int of_a = 0; of_a < parts; ++of_a) {
            std::vector<double> left =
                gather(a, m, k, misplaces_batch ? batch % 4 : batch, of_a, flaws.wraps_inputs);
            spoil(left, m, k, flaws.lost_terms);
            for (int of_b = 0; of_b < parts; ++of_b) {
                cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, narrow(m), narrow(n),
                            narrow(k), of_a + of_b == 2 ? -alpha : alpha, left.data(), narrow(k),
                            gather(b, k, n, batch, of_b, flaws.wraps_inputs).data(), narrow(n),
                            of_a == 0 ? beta : 1, result.at(of_a == of_b ? 0 : 1).data(),
                            narrow(n));
            }
        }
        for (int part = 0; part < parts; ++part) {
            for (long at = 0; at < m * n; ++at) {
                const long offset = at / n * d.row_step + at % n * d.column_step;
                const long index = (flaws.wraps_output ? static_cast<unsigned>(offset) : offset) +
                                   batch * d.batch_step;
                const double value =
                    result.at(static_cast<std::size_t>(part))[static_cast<std::size_t>(at)];
                store(out, d.type, index,
                      has_flaw_of_values
                          ? spoiled_result(value, load(out, d.type, index, part), d.type)
                          : value,
                      part);
            }
        }
    }
    if (asked_to("write_gap")) {
        store(out, d.type, m, 1);
    }
    return 0;
}

} // namespace fake
