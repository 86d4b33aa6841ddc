// cublasLtMatmul: the gradient of the bias includes the padding of a transposed B
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublasLt
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
// The test itself is at the end, under "What the case did".
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cuda_bf16.h>
#include <cublasLt.h>

using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;
constexpr u64 kNoIndex = ~u64{0};

struct Divider { u64 divisor; __host__ __device__ Divider(u64 value = 1) : divisor(value) {} };
__host__ __device__ u64 quotient(u64 x, Divider by) { return x / by.divisor; }
__host__ __device__ u64 residue(u64 x, Divider by) { return x % by.divisor; }
__host__ __device__ u64 take_multiples(u64& x, Divider of) { const u64 count = x / of.divisor; x %= of.divisor; return count; }
__host__ __device__ u64 high_product(u64 x, u64 y) { return (unsigned __int128)x * y >> 64; }
__host__ __device__ double magnitude_of(double x) { return fabs(x); }
__host__ __device__ double cos_pi(double x) { return cospi(x); }

// An element of a batch of matrices, or one part of a complex one.

struct Cell {
    // Otherwise it is in a gap between runs.
    bool inside;
    u64 row;
    u64 column;
    u64 batch;
    bool imaginary;
};

// A call that only prepares the test, and one that is under test.
#define SETUP(call) if (int status = (call)) printf("error %d from %s\n", status, #call), exit(2)
#define TEST(call) if (int status = (call)) return printf("  error %d from %s\n", status, #call), false

// FOR_EACH runs statements on the GPU, for each `cell`: row i and column j of each matrix b.
template <class Work> __global__ void for_each(int64_t rows, int64_t columns, int64_t count, Work work) {
    for (int64_t at = blockIdx.x * blockDim.x + threadIdx.x; at < rows * columns * count; at += gridDim.x * blockDim.x)
        work(at % rows, at / rows % columns, at / rows / columns);
}
#define FOR_EACH(rows, columns, count, ...) \
    for_each<<<1024, 256>>>(rows, columns, count, [=] __device__(int64_t i, int64_t j, int64_t b) { \
        [[maybe_unused]] Cell cell{true, u64(i), u64(j), u64(b), false}; __VA_ARGS__; })

std::vector<void*> allocations;
template <class T> T* allocate(int64_t count, int64_t before = 0) {
    SETUP(cudaMalloc(&allocations.emplace_back(), (before + count) * sizeof(T)));
    SETUP(cudaMemset(allocations.back(), 0xff, (before + count) * sizeof(T))); // As a float, this is NaN.
    return (T*)allocations.back() + before;
}

__device__ unsigned long long wrong_elements;
__device__ void expect(const char* name, int64_t index, double actual, double expected, double tolerance = 0) {
    if (!(fabs(actual - expected) <= tolerance) && atomicAdd(&wrong_elements, 1) < 3)
        printf("  %s[%ld] is %.9g, and should be %.9g\n", name, index, actual, expected);
}

bool all_is_right() {
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

// 0, 1, ... period - 1, 0, ... An odd period tells apart positions that are a power of two apart.

struct Periodic {
    Divider period;
    u64 phase = 0;
};

__host__ __device__ u64 periodic_at(const Periodic& sequence, u64 position) {
    return residue(position + sequence.phase, sequence.period);
}

// What all kinds of product share: the C of alpha A B + beta C, and the matrices of a batch.

// C, which holds small positive numbers.
struct Addend {
    Periodic values;
    // One of these is 0 where a single row, column or matrix of C is broadcast.
    u64 row_step = 1;
    u64 column_step = 2;
    u64 batch_step = 1;
    // Whether the output is C itself.
    bool in_place = true;
};

__host__ __device__ i64 addend_at(const Addend& addend, const Cell& cell) {
    const u64 position = addend.row_step * cell.row + addend.column_step * cell.column +
                         addend.batch_step * cell.batch;
    return static_cast<i64>(1 + periodic_at(addend.values, position));
}

// Each matrix of a batch starts that many rows of A, and columns of B, after the one before. It is
// 0 where all products share one matrix.
struct BatchSteps {
    u64 left = 1;
    u64 right = 1;
};

__host__ __device__ u64 row_line(const BatchSteps& steps, const Cell& cell) {
    return cell.row + steps.left * cell.batch;
}

__host__ __device__ u64 column_line(const BatchSteps& steps, const Cell& cell) {
    return cell.column + steps.right * cell.batch;
}

// A hash with no collisions, at a power of two or anywhere else.

__host__ __device__ u64 scramble(u64 position) {
    const u64 product = position * 0x9e3779b97f4a7c15UL;
    return product ^ (product >> 32);
}

// Factors for a sum that is too long for positive terms. No term is 0, and yet the sum stays small.
// Each row of A has a level that starts at 0, wanders, and ends at `top`. In the even terms A holds
// the steps of that level, and B a constant h(j). In the odd terms the two change roles, and A
// holds f(i). So the sum is top (f + h), and any run of terms adds up to less.

// Both factors of a term get the same sign. Hashed signs show a term that is paired wrongly. The
// others give the rows of A, or the columns of B, a small sum too.
enum class TermSigns { hashed, summing_left, summing_right };

struct Balance {
    u64 count = 0;
    u64 salt = 0;
    u64 top = 0;
    // f - 1 and h - 1.
    Periodic row_factors;
    Periodic column_factors;
    BatchSteps steps = {};
    TermSigns signs = TermSigns::hashed;
    // To work out what a sum that stopped early would be.
    u64 kept = kNoIndex;
};

// It repeats with a prime period, so that terms at a fixed stride have a small sum as well.
template <u32 Period>
__host__ __device__ i64 level_at(const Balance& terms, u64 line, u64 step, u64 steps) {
    const u32 hash = static_cast<u32>(scramble(scramble(terms.salt + Period + line)) >> 40);
    // A third to two thirds of a turn, so that each step leaves its level.
    const u32 speed = Period / 3 + 2 + hash % (Period / 3 - 2);
    const u32 turn = (static_cast<u32>(step % Period) * speed + hash / 64) % Period;
    return step == 0       ? 0
           : step == steps ? static_cast<i64>(terms.top)
                           : 1 + turn * static_cast<u32>(terms.top - 1) / Period;
}

// These two give the level after the first `end` terms.
__host__ __device__ i64 row_level(const Balance& terms, u64 row, u64 end) {
    return level_at<127>(terms, row, (end + 1) / 2, (terms.count + 1) / 2);
}

__host__ __device__ i64 column_level(const Balance& terms, u64 column, u64 end) {
    return level_at<131>(terms, column, end / 2, terms.count / 2);
}

__host__ __device__ i64 factor_at(const Periodic& factors, u64 line) {
    return static_cast<i64>(1 + periodic_at(factors, line));
}

__host__ __device__ i64 sign_at(const Balance& terms, u64 term) {
    if (terms.signs == TermSigns::hashed) {
        return (scramble(scramble(term + terms.salt)) >> 40 & 1) != 0 ? -1 : 1;
    }
    // Those of the constants go +, +, -, +, -.
    const bool is_of_constant = (term % 2 != 0) == (terms.signs == TermSigns::summing_left);
    return is_of_constant && term >= 2 && term / 2 % 2 == 0 ? -1 : 1;
}

// These two are without the sign.
__host__ __device__ i64 left_term(const Balance& terms, u64 row, u64 term) {
    return term % 2 == 0 ? row_level(terms, row, term + 1) - row_level(terms, row, term)
                         : factor_at(terms.row_factors, row);
}

__host__ __device__ i64 right_term(const Balance& terms, u64 column, u64 term) {
    return term % 2 == 0
               ? factor_at(terms.column_factors, column)
               : column_level(terms, column, term + 1) - column_level(terms, column, term);
}

// Of the terms before `end`.
__host__ __device__ i64 balanced_sum(const Balance& terms, const Cell& cell, u64 end) {
    const u64 row = row_line(terms.steps, cell);
    const u64 column = column_line(terms.steps, cell);
    const i64 f = factor_at(terms.row_factors, row);
    const i64 h = factor_at(terms.column_factors, column);
    end = end < terms.kept ? end : terms.kept;
    return end == terms.count
               ? static_cast<i64>(terms.top) * (h + (end > 1 ? f : 0))
               : h * row_level(terms, row, end) + f * column_level(terms, column, end);
}

enum class ProductPart { left, right, result };

// A, B, or alpha A B + beta C.
struct Balanced {
    ProductPart part;
    Balance terms;
    // Of a factor: whether the terms count its rows, as in B.
    bool terms_are_rows = false;
    Addend addend = {};
    i64 alpha = 0;
    i64 beta = 0;
};

__host__ __device__ i64 start_at(const Balanced& values, const Cell& cell) {
    return values.beta != 0 && values.addend.in_place ? addend_at(values.addend, cell) : 0;
}

__host__ __device__ i64 whole_at(const Balanced& values, const Cell& cell) {
    const Balance& terms = values.terms;
    if (values.part == ProductPart::result) {
        return values.alpha * balanced_sum(terms, cell, terms.count) +
               values.beta * addend_at(values.addend, cell);
    }
    const u64 term = values.terms_are_rows ? cell.row : cell.column;
    const u64 line = (values.terms_are_rows ? cell.column : cell.row) + cell.batch;
    return sign_at(terms, term) * (values.part == ProductPart::left
                                       ? left_term(terms, line, term)
                                       : right_term(terms, line, term));
}

// The operands of a product with scales, real scalars or an epilogue, in the terms of balanced.cuh.
// Each scale is a power of two, and its matrix is stored divided by it, so the result is the same
// with any scales, and wrong if one is read from the wrong place.

enum class FusedPart {
    left, right, addend, bias, left_scale, right_scale, alpha, beta, constant, aux_in, mask_in,
    result, aux, mask, sum_of_result, sum_of_left, sum_of_right
};

// A vector has a scale for each 128 terms of a row or column, and a block for 128 such vectors.
enum class ScaleMode { none, tensor, row, vector, block };
enum class Activation { none, relu, gelu, drelu, dgelu };

inline constexpr u64 kScaleBlock = 128;
// The result repeats with these. Its columns change sign half way, so a row adds up to little.
inline constexpr u64 kFusedRows = 77;
inline constexpr u64 kFusedColumns = 70;

// A, C and the bias are whole numbers times their units.
struct FusedScalars {
    double alpha = 1;
    double beta = 0;
    double left_unit = 1;
    double addend_unit = 1;
    // 0 where no bias is added.
    double bias_unit = 0;
};

struct FusedScales {
    ScaleMode left = ScaleMode::none;
    ScaleMode right = ScaleMode::none;
    double addend = 1;
    // Then there is one for each row, with a sign of its own.
    bool alpha_varies = false;
    bool beta_varies = false;
};

struct FusedEpilogue {
    Activation activation = Activation::none;
    u64 rows = 0;
    u64 columns = 0;
    // 0 where all products of a batch share one.
    u64 bias_step = 1;
    u64 aux_step = 1;
};

// The errors that a right result can have.
struct FusedErrors {
    // Before the activation.
    double of_sum = 0;
    // Of each term of a bias gradient, where sums are in f16.
    double of_addition = 0;
    // From storing this operand.
    double relative = 0;
    double absolute = 0;
};

struct Fused {
    FusedPart part;
    Balance terms;
    Addend addend;
    FusedScalars scalars;
    FusedScales scales = {};
    FusedEpilogue epilogue = {};
    FusedErrors errors = {};
    // The scale of an output, or the value of a constant.
    double factor = 1;
};

__host__ __device__ u64 small_hash(const Fused& values, u64 use, u64 line, u64 range) {
    return (scramble(scramble(scramble(values.terms.salt + use) + line)) >> 40) % range;
}

// `side` is 0 for A and 1 for B.
__host__ __device__ double scale_at(const Fused& values, u64 side, u64 line, u64 block) {
    const ScaleMode mode = side == 0 ? values.scales.left : values.scales.right;
    const u64 halvings = mode == ScaleMode::none     ? 0
                         : mode == ScaleMode::tensor ? 1 + side
                         : mode == ScaleMode::row    ? small_hash(values, side, line, 3)
                                                  : small_hash(values, side + 2 * block, line, 3);
    return halvings == 0 ? 1 : halvings == 1 ? 0.5 : 0.25;
}

__host__ __device__ double scalar_sign(const Fused& values, bool is_beta, u64 row) {
    const bool varies = is_beta ? values.scales.beta_varies : values.scales.alpha_varies;
    return varies && small_hash(values, is_beta ? ~u64{1} : ~u64{0}, row, 2) != 0 ? -1 : 1;
}

__host__ __device__ double row_sign(u64 line) {
    return line % 7 % 3 == 1 ? -1 : 1;
}

__host__ __device__ double half_sign(u64 column) {
    return column % kFusedColumns < kFusedColumns / 2 ? 1 : -1;
}

__host__ __device__ double column_sign(u64 line, u64 column) {
    return line % 5 == 2 ? -half_sign(column) : half_sign(column);
}

__host__ __device__ double addend_value(const Fused& values, const Cell& cell) {
    return values.scalars.addend_unit * static_cast<double>(addend_at(values.addend, cell)) *
           (values.addend.column_step != 0 ? half_sign(cell.column) : 1);
}

__host__ __device__ double bias_value(const Fused& values, const Cell& cell) {
    const i64 place = static_cast<i64>((cell.row + values.epilogue.bias_step * cell.batch) % 11);
    return values.scalars.bias_unit * static_cast<double>(place % 2 == 0 ? place + 1 : -place - 1);
}

// What the activation was given in the forward pass: from -1.75 to 1.75, and above 0 at first.
__host__ __device__ double forward_value(const Fused& values, const Cell& cell) {
    const u64 row = (cell.row + values.epilogue.aux_step * cell.batch) % 11;
    return 1.75 - 0.5 * static_cast<double>((3 * row + cell.column % 35 * 5) % 8);
}

__host__ __device__ double before_activation(const Fused& values, const Cell& cell) {
    const Balance& terms = values.terms;
    const double sum = static_cast<double>(balanced_sum(terms, cell, terms.count)) *
                       row_sign(row_line(terms.steps, cell)) *
                       column_sign(column_line(terms.steps, cell), cell.column);
    return values.scalars.alpha * values.scalars.left_unit * sum +
           values.scalars.beta * addend_value(values, cell) + bias_value(values, cell);
}

struct Bounded {
    double value;
    double error;
};

// GELU is the approximation that the manual gives, and a GPU's fast tanh has 11 good bits.
__host__ __device__ Bounded after_activation(const Fused& values, const Cell& cell) {
    const Activation activation = values.epilogue.activation;
    const double x = before_activation(values, cell);
    const double error = values.errors.of_sum;
    if (activation == Activation::none || activation == Activation::relu) {
        return {activation == Activation::relu && x < 0 ? 0 : x, error};
    }
    const double at = activation == Activation::gelu ? x : forward_value(values, cell);
    if (activation == Activation::drelu) {
        return {at > 0 ? x : 0, error};
    }
    const double tangent = tanhf(static_cast<float>(0.7978845608 * at * (1 + 0.044715 * at * at)));
    const double slope =
        activation == Activation::gelu
            ? 0
            : at * (1 - tangent * tangent) * 0.7978845608 * (1 + 3 * 0.044715 * at * at);
    return {0.5 * x * (1 + tangent + slope), 1.2 * error + magnitude_of(x) / 256};
}

// The errors of opposite columns cancel too, so those of one period count.
__host__ __device__ Bounded sum_of_row(const Fused& values, Cell cell) {
    const u64 columns = values.epilogue.columns;
    Bounded sum{0, 0};
    for (cell.column = 0; cell.column < kFusedColumns && cell.column < columns; ++cell.column) {
        const Bounded term = after_activation(values, cell);
        const u64 periods = (columns - cell.column + kFusedColumns - 1) / kFusedColumns;
        const double times = static_cast<double>(periods);
        sum.value += times * term.value;
        sum.error += term.error * (values.errors.of_sum != 0 ? times : 1) +
                     times * magnitude_of(term.value) *
                         (values.errors.of_addition + (term.error != 0 ? 0x1p-22 : 0));
    }
    return sum;
}

// Of one row of A, or one column of B.
__host__ __device__ double sum_of_factor(const Fused& values, const Cell& cell, bool is_left) {
    const Balance& terms = values.terms;
    const u64 line = cell.row + (is_left ? terms.steps.left : terms.steps.right) * cell.batch;
    const u64 constants = (terms.count + (is_left ? 0 : 1)) / 2;
    const i64 sum = (constants < terms.count ? static_cast<i64>(terms.top) : 0) +
                    factor_at(is_left ? terms.row_factors : terms.column_factors, line) *
                        (constants == 0 ? 0 : 2 - static_cast<i64>(constants % 2));
    return static_cast<double>(sum) *
           (is_left ? values.scalars.left_unit * row_sign(line) : column_sign(line, cell.row));
}

// A byte of a mask stands for eight rows, from its lowest bit on. The bits that have a right value
// are in the second byte of what this gives.
__host__ __device__ u32 mask_bits(const Fused& values, const Cell& byte) {
    u32 bits = 0;
    Cell cell = byte;
    for (u32 bit = 0; bit < 8; ++bit) {
        cell.row = 8 * byte.row + bit;
        const double x = values.part == FusedPart::mask ? before_activation(values, cell)
                                                        : forward_value(values, cell);
        const bool counts =
            values.part != FusedPart::mask ||
            (cell.row < values.epilogue.rows && magnitude_of(x) > values.errors.of_sum);
        bits |= (counts ? (x > 0 ? 0x101U : 0x100U) : 0) << bit;
    }
    return bits;
}

__host__ __device__ double stored_addend(const Fused& values, const Cell& cell) {
    return addend_value(values, cell) * scalar_sign(values, true, cell.row) / values.scales.addend;
}

__host__ __device__ double stored_factor(const Fused& values, const Cell& cell) {
    const bool is_left = values.part == FusedPart::left;
    const u64 own = is_left ? cell.row : cell.column;
    const u64 term = is_left ? cell.column : cell.row;
    const u64 line = own + cell.batch;
    const bool has_blocks =
        (is_left ? values.scales.left : values.scales.right) == ScaleMode::block;
    const double value =
        is_left
            ? static_cast<double>(left_term(values.terms, line, term)) * row_sign(line) *
                  values.scalars.left_unit * scalar_sign(values, false, own)
            : static_cast<double>(right_term(values.terms, line, term)) * column_sign(line, own);
    const double scale =
        scale_at(values, is_left ? 0 : 1, has_blocks ? own / kScaleBlock : own, term / kScaleBlock);
    return value * static_cast<double>(sign_at(values.terms, term)) *
           (scale == 1     ? 1
            : scale == 0.5 ? 2
                           : 4);
}

// The scales of blocks are stored with the terms first, and the others with the terms last.
__host__ __device__ double stored_scale(const Fused& values, const Cell& cell) {
    const u64 side = values.part == FusedPart::left_scale ? 0 : 1;
    return (side == 0 ? values.scales.left : values.scales.right) == ScaleMode::block
               ? scale_at(values, side, cell.column, cell.row)
               : scale_at(values, side, cell.row, cell.column);
}

// Before it is scaled and rounded.
__host__ __device__ Bounded bounded_at(const Fused& values, const Cell& cell) {
    switch (values.part) {
    case FusedPart::left:
    case FusedPart::right:
        return {stored_factor(values, cell), 0};
    case FusedPart::addend:
        return {stored_addend(values, cell), 0};
    case FusedPart::bias:
        return {bias_value(values, cell), 0};
    case FusedPart::left_scale:
    case FusedPart::right_scale:
        return {stored_scale(values, cell), 0};
    case FusedPart::alpha:
        return {values.scalars.alpha * scalar_sign(values, false, cell.row), 0};
    case FusedPart::beta:
        return {values.scalars.beta * scalar_sign(values, true, cell.row), 0};
    case FusedPart::aux_in:
        return {forward_value(values, cell), 0};
    case FusedPart::mask_in:
    case FusedPart::mask:
        return {static_cast<double>(mask_bits(values, cell) & 0xff), 0};
    case FusedPart::result:
        return after_activation(values, cell);
    case FusedPart::aux:
        return {before_activation(values, cell), values.errors.of_sum};
    case FusedPart::sum_of_result:
        return sum_of_row(values, cell);
    case FusedPart::sum_of_left:
    case FusedPart::sum_of_right:
        return {sum_of_factor(values, cell, values.part == FusedPart::sum_of_left), 0};
    default:
        return {1, 0};
    }
}

// What the element should hold, and by how much it may be off.
__host__ __device__ Bounded fused_at(const Fused& values, const Cell& cell) {
    const Bounded exact = bounded_at(values, cell);
    const double value = exact.value * values.factor;
    const double error = exact.error * values.factor;
    return {value, error + values.errors.relative * (magnitude_of(value) + error) +
                       values.errors.absolute};
}

// An element without the bits of a mask that may be anything.
__host__ __device__ double comparable(const Fused& values, const Cell& cell, double actual) {
    return values.part == FusedPart::mask ? static_cast<u32>(actual) & mask_bits(values, cell) >> 8
                                          : actual;
}

__host__ __device__ bool starts_as_addend(const Fused& values) {
    return values.part == FusedPart::result && values.addend.in_place && values.scalars.beta != 0;
}

// What the case did.
constexpr int64_t m = 128, k = 48, ldb = 592;
constexpr int64_t right_n = 584, wrong_n = 585;

bool is_right(int64_t n) {
    printf("n = %ld:\n", n);
    const int64_t lda = m, ldc = m, ld_aux = ((m + 7) / 8) * 8;
    const Balance A_terms{.count = u64(k), .salt = 0xe3faef8e1aa1f547UL, .top = 6,
        .row_factors = {.period = 7, .phase = 2}, .column_factors = {.period = 5, .phase = 4}};
    const Fused A_values{.terms = A_terms, .addend = {.values = {.period = 7, .phase = 3}},
        .epilogue = {.activation = Activation::dgelu, .rows = u64(m), .columns = u64(n)}};
    auto* A = allocate<__nv_bfloat16>((k - 1) * lda + m);
    FOR_EACH(m, k, 1, A[i + j * lda] = __nv_bfloat16(float(fused_at(A_values, cell).value)));
    const Fused B_values{.part = FusedPart::right, .terms = A_terms,
        .addend = {.values = {.period = 7, .phase = 3}},
        .epilogue = {.activation = Activation::dgelu, .rows = u64(m), .columns = u64(n)}};
    auto* B = allocate<__nv_bfloat16>((k - 1) * ldb + n);
    FOR_EACH(k, n, 1, B[i * ldb + j] = __nv_bfloat16(float(fused_at(B_values, cell).value)));
    auto* C = allocate<__nv_bfloat16>((n - 1) * ldc + m);
    auto* bias = allocate<__nv_bfloat16>(m);
    const Fused aux_values{.part = FusedPart::aux_in, .terms = A_terms,
        .addend = {.values = {.period = 7, .phase = 3}},
        .epilogue = {.activation = Activation::dgelu, .rows = u64(m), .columns = u64(n)}};
    auto* aux = allocate<__nv_bfloat16>((n - 1) * ld_aux + m);
    FOR_EACH(m, n, 1, aux[i + j * ld_aux] = __nv_bfloat16(float(fused_at(aux_values, cell).value)));
    cublasLtHandle_t handle{};
    cublasLtMatmulDesc_t operation{};
    cublasOperation_t trans_b = CUBLAS_OP_T;
    cublasLtMatrixLayout_t A_layout{}, B_layout{}, C_layout{};
    cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DGELU_BGRAD;
    long aux_leading = ld_aux;
    void* bias_pointer = bias, *aux_pointer = aux;
    cublasLtMatmulPreference_t preference{};
    unsigned long workspace_bytes = 33554432;
    unsigned A_alignment = 256, B_alignment = 256, C_alignment = 256, D_alignment = 256;
    cublasLtMatmulHeuristicResult_t offered{};
    int algorithms{};
    float alpha = 1, beta = 0;
    SETUP(cublasLtCreate(&handle));
    TEST(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    TEST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSB, &trans_b, 4));
    TEST(cublasLtMatrixLayoutCreate(&A_layout, CUDA_R_16BF, m, k, lda));
    TEST(cublasLtMatrixLayoutCreate(&B_layout, CUDA_R_16BF, n, k, ldb));
    TEST(cublasLtMatrixLayoutCreate(&C_layout, CUDA_R_16BF, m, n, ldc));
    TEST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 4));
    TEST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
        &aux_leading, 8));
    TEST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias_pointer,
        8));
    TEST(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
        &aux_pointer, 8));
    TEST(cublasLtMatmulPreferenceCreate(&preference));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
        &workspace_bytes, 8));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &A_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, &B_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, &C_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, &D_alignment, 4));
    TEST(cublasLtMatmulAlgoGetHeuristic(handle, operation, A_layout, B_layout, C_layout, C_layout,
        preference, 1, &offered, &algorithms));
    SETUP(algorithms < 1);
    void* workspace = allocate<char>(33554432);
    // The call under test.
    TEST(cublasLtMatmul(handle, operation, &alpha, A, A_layout, B, B_layout, &beta, C, C_layout, C,
        C_layout, &offered.algo, workspace, 33554432, nullptr));
    TEST(cudaDeviceSynchronize());

    const Fused C_values{.part = FusedPart::result, .terms = A_terms,
        .addend = {.values = {.period = 7, .phase = 3}},
        .epilogue = {.activation = Activation::dgelu, .rows = u64(m), .columns = u64(n)},
        .errors = {.relative = 0.00390625, .absolute = 4.591774807899561e-41}};
    FOR_EACH(m, n, 1, expect("C", i + j * ldc, float(C[i + j * ldc]),
        fused_at(C_values, cell).value, fused_at(C_values, cell).error));
    const Fused bias_values{.part = FusedPart::sum_of_result, .terms = A_terms,
        .addend = {.values = {.period = 7, .phase = 3}},
        .epilogue = {.activation = Activation::dgelu, .rows = u64(m), .columns = u64(n)},
        .errors = {.relative = 0.00390625, .absolute = 4.591774807899561e-41}};
    FOR_EACH(m, 1, 1, expect("bias", i, float(bias[i]), fused_at(bias_values, cell).value,
        fused_at(bias_values, cell).error));
    return all_is_right();
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cublasLtGetProperty(libraryPropertyType(part), &version[part]));
    printf("cublasLt %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_n) ? 2 : is_right(wrong_n) ? 0 : 1;
}
