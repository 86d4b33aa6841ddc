#include "matmul.h"

#include "forwarding.h"

#include <cblas.h>

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <optional>

namespace fake {
namespace {

// clang-format off
enum OperationAttribute {
    kPointerMode = 2, kEpilogue = 7, kBias = 8, kBiasStride = 10, kAux = 11, kAuxLeading = 12,
    kAuxStride = 13, kScaleA = 17, kScaleB = 18, kScaleC = 19, kScaleD = 20, kAmax = 21, kAuxType = 22,
    kAuxScale = 23, kAuxAmax = 24, kBiasType = 26, kModeA = 31, kModeB = 32
};
// The bits of a cublasLtEpilogue_t.
enum EpilogueBit {
    kRelu = 2, kAddsBias = 4, kDrelu = 8, kSumsResult = 16, kGelu = 32, kDgelu = 64, kHasAux = 128,
    kSumsA = 256, kSumsB = 512
};
// clang-format on

double gelu(double x) {
    return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

Matrix in_batch(Matrix matrix, long batch) {
    matrix.data =
        static_cast<const char*>(matrix.data) + batch * matrix.batch_step * size_of(matrix.type);
    return matrix;
}

class FusedMatmul {
public:
    explicit FusedMatmul(const Matmul& call) : call_(call), sizes_(call.sizes) {
        for (const auto& [attribute, value] : call.operation) {
            attributes_.at(static_cast<std::size_t>(attribute)) = value;
        }
    }

    int run() {
        const Flaws flaws = launch_product(sizes_, call_.a, call_.b, call_.d, call_.rank);
        if (flaws.is_captured || flaws.status != 0) {
            return flaws.status;
        }
        for (batch_ = 0; batch_ < sizes_.batch; ++batch_) {
            std::vector<double> sums(static_cast<std::size_t>(std::max(sizes_.m, sizes_.n)));
            const std::vector<Number> dense = product(sums);
            for (long at = 0; at < sizes_.m * sizes_.n; ++at) {
                write_element(dense[static_cast<std::size_t>(at)], at % sizes_.m, at / sizes_.m,
                              sums);
            }
            const long count = has(kSumsB) ? sizes_.n : has(kSumsResult | kSumsA) ? sizes_.m : 0;
            for (long at = 0; at < count && !asked_to("forget_gradient"); ++at) {
                assign_at(bias(), at, 0, sums[static_cast<std::size_t>(at)]);
            }
        }
        for (const auto& [attribute, value] :
             {std::pair(kAmax, largest_result_), std::pair(kAuxAmax, largest_aux_)}) {
            if (pointer(attribute) != nullptr) {
                store(pointer(attribute), f32, 0, asked_to("halve_amax") ? value / 2 : value);
            }
        }
        return 0;
    }

private:
    long get(int attribute, long usual = 0) const {
        return attributes_[static_cast<std::size_t>(attribute)].value_or(usual);
    }
    void* pointer(int attribute) const { return std::bit_cast<void*>(get(attribute)); }
    bool has(long bits) const { return (get(kEpilogue) & bits) != 0; }

    double scale(int attribute, long index = 0) const {
        return pointer(attribute) != nullptr ? load(pointer(attribute), f32, index) : 1;
    }

    // Of a row of op(A) or a column of op(B), among `lines`.
    double factor_scale(int attribute, long mode, long line, long lines, long term) const {
        const long steps = ((sizes_.k + 127) / 128 + 3) / 4 * 4;
        line = misplaces_scale_ ? 0 : line;
        return scale(attribute, mode == 3   ? line
                                : mode == 4 ? term / 128 * lines + line
                                : mode == 5 ? line / 128 * steps + term / 128
                                            : 0);
    }

    Matrix bias() const {
        const Type usual = size_of(call_.a.type) == 1 && call_.c.type == f32 ? bf16 : call_.c.type;
        return in_batch(column_major(pointer(kBias), static_cast<Type>(get(kBiasType, usual)), 0, 0,
                                     get(kBiasStride)),
                        batch_);
    }

    Matrix aux() const {
        return in_batch(column_major(pointer(kAux), static_cast<Type>(get(kAuxType, call_.d.type)),
                                     get(kAuxLeading), 0, get(kAuxStride)),
                        batch_);
    }

    // With its scales, and with the terms of a row of op(A), or of a column of op(B), side by side.
    std::vector<Number> factor(bool is_a, std::vector<double>& sums) const {
        const Matrix matrix = in_batch(is_a ? call_.a : call_.b, batch_);
        const long lines = is_a ? sizes_.m : sizes_.n;
        std::vector<Number> dense(static_cast<std::size_t>(lines * sizes_.k));
        for (long line = 0; line < lines; ++line) {
            for (long term = 0; term < sizes_.k - (drops_term_ ? 1 : 0); ++term) {
                const Number value =
                    is_a ? value_at(matrix, line, term) : value_at(matrix, term, line);
                sums[static_cast<std::size_t>(line)] +=
                    has(is_a ? kSumsA : kSumsB) ? value.real() : 0;
                dense[static_cast<std::size_t>(line * sizes_.k + term)] =
                    value * factor_scale(is_a ? kScaleA : kScaleB, get(is_a ? kModeA : kModeB),
                                         line, lines, term);
            }
        }
        return dense;
    }

    std::vector<Number> product(std::vector<double>& sums) const {
        const auto [m, n, k] = std::array{static_cast<int>(sizes_.m), static_cast<int>(sizes_.n),
                                          static_cast<int>(sizes_.k)};
        const Number one = 1;
        std::vector<Number> dense(static_cast<std::size_t>(sizes_.m * sizes_.n));
        cblas_zgemm(CblasColMajor, CblasTrans, CblasNoTrans, m, n, k, &one,
                    factor(true, sums).data(), k, factor(false, sums).data(), k, &one, dense.data(),
                    m);
        return dense;
    }

    Number before_activation(Number sum, long row, long column) const {
        const long mode = get(kPointerMode);
        const double beta =
            mode == 3 ? 0 : load(call_.beta, call_.scalar_type, mode == 2 ? row : 0);
        sum *= load(call_.alpha, call_.scalar_type, mode >= 2 && !misplaces_scale_ ? row : 0);
        sum += beta != 0 ? beta * scale(kScaleC) * value_at(in_batch(call_.c, batch_), row, column)
                         : 0;
        return sum + (has(kAddsBias) ? value_at(bias(), misplaces_bias_ ? 0 : row, 0) : 0);
    }

    Number activated(Number x, long row, long column) {
        if (has(kRelu | kDrelu) && has(kHasAux)) {
            const long bit = batch_ * get(kAuxStride) + column * get(kAuxLeading) + row;
            unsigned char& byte = static_cast<unsigned char*>(pointer(kAux))[bit / 8];
            const int own = 1 << (mirrors_mask_ ? 7 - bit % 8 : bit % 8);
            if (has(kDrelu)) {
                return (byte & own) != 0 ? x : 0;
            }
            byte = static_cast<unsigned char>(x.real() > 0 ? byte | own : byte & ~own);
        } else if (has(kDgelu)) {
            const double at = value_at(aux(), row, column).real();
            return x * (gelu(at + 1e-6) - gelu(at - 1e-6)) / 2e-6;
        } else if (has(kHasAux)) {
            largest_aux_ = std::max(largest_aux_, std::abs(x.real()));
            assign_at(aux(), row, column, x * scale(kAuxScale));
        }
        return has(kRelu) ? std::max(x.real(), 0.0) : has(kGelu) ? gelu(x.real()) : x;
    }

    void write_element(Number sum, long row, long column, std::vector<double>& sums) {
        const Number result = activated(before_activation(sum, row, column), row, column);
        sums[static_cast<std::size_t>(row)] += has(kSumsResult) ? result.real() : 0;
        largest_result_ = std::max(largest_result_, std::abs(result.real()));
        assign_at(in_batch(call_.d, batch_), row, column, result * scale(kScaleD));
    }

    const Matmul& call_;
    Sizes sizes_;
    long batch_ = 0;
    std::array<std::optional<long>, 40> attributes_;
    double largest_result_ = 0;
    double largest_aux_ = 0;
    const bool drops_term_ = asked_to("drop_term");
    const bool misplaces_scale_ = asked_to("misplace_scale");
    const bool misplaces_bias_ = asked_to("misplace_bias");
    const bool mirrors_mask_ = asked_to("mirror_mask");
};

} // namespace

int matmul(const Matmul& call) {
    for (const int attribute :
         {kPointerMode, kEpilogue, kScaleA, kScaleB, kScaleC, kScaleD, kAmax}) {
        if (call.operation.contains(attribute)) {
            return FusedMatmul(call).run();
        }
    }
    return multiply(call.sizes, load(call.alpha, call.scalar_type, 0), call.a, call.b,
                    load(call.beta, call.scalar_type, 0), call.c, call.d, call.rank);
}

} // namespace fake
