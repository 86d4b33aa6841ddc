// The operands of a product with scales, real scalars or an epilogue, in the terms of balanced.cuh.
// Each scale is a power of two, and its matrix is stored divided by it, so the result is the same
// with any scales, and wrong if one is read from the wrong place.
#pragma once

#include "arithmetic.cuh"
#include "balanced.cuh"

namespace culimit {

// clang-format off
enum class FusedPart {
    left, right, addend, bias, left_scale, right_scale, alpha, beta, constant, aux_in, mask_in,
    result, aux, mask, sum_of_result, sum_of_left, sum_of_right
};
// clang-format on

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

CULIMIT_FUNCTION u64 small_hash(const Fused& values, u64 use, u64 line, u64 range) {
    return (scramble(scramble(scramble(values.terms.salt + use) + line)) >> 40) % range;
}

// `side` is 0 for A and 1 for B.
CULIMIT_FUNCTION double scale_at(const Fused& values, u64 side, u64 line, u64 block) {
    const ScaleMode mode = side == 0 ? values.scales.left : values.scales.right;
    const u64 halvings = mode == ScaleMode::none     ? 0
                         : mode == ScaleMode::tensor ? 1 + side
                         : mode == ScaleMode::row    ? small_hash(values, side, line, 3)
                                                  : small_hash(values, side + 2 * block, line, 3);
    return halvings == 0 ? 1 : halvings == 1 ? 0.5 : 0.25;
}

CULIMIT_FUNCTION double scalar_sign(const Fused& values, bool is_beta, u64 row) {
    const bool varies = is_beta ? values.scales.beta_varies : values.scales.alpha_varies;
    return varies && small_hash(values, is_beta ? ~u64{1} : ~u64{0}, row, 2) != 0 ? -1 : 1;
}

CULIMIT_FUNCTION double row_sign(u64 line) {
    return line % 7 % 3 == 1 ? -1 : 1;
}

CULIMIT_FUNCTION double half_sign(u64 column) {
    return column % kFusedColumns < kFusedColumns / 2 ? 1 : -1;
}

CULIMIT_FUNCTION double column_sign(u64 line, u64 column) {
    return line % 5 == 2 ? -half_sign(column) : half_sign(column);
}

CULIMIT_FUNCTION double addend_value(const Fused& values, const Cell& cell) {
    return values.scalars.addend_unit * static_cast<double>(addend_at(values.addend, cell)) *
           (values.addend.column_step != 0 ? half_sign(cell.column) : 1);
}

CULIMIT_FUNCTION double bias_value(const Fused& values, const Cell& cell) {
    const i64 place = static_cast<i64>((cell.row + values.epilogue.bias_step * cell.batch) % 11);
    return values.scalars.bias_unit * static_cast<double>(place % 2 == 0 ? place + 1 : -place - 1);
}

// What the activation was given in the forward pass: from -1.75 to 1.75, and above 0 at first.
CULIMIT_FUNCTION double forward_value(const Fused& values, const Cell& cell) {
    const u64 row = (cell.row + values.epilogue.aux_step * cell.batch) % 11;
    return 1.75 - 0.5 * static_cast<double>((3 * row + cell.column % 35 * 5) % 8);
}

CULIMIT_FUNCTION double before_activation(const Fused& values, const Cell& cell) {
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
CULIMIT_FUNCTION Bounded after_activation(const Fused& values, const Cell& cell) {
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
CULIMIT_FUNCTION Bounded sum_of_row(const Fused& values, Cell cell) {
    const u64 columns = values.epilogue.columns;
    Bounded sum{0, 0};
    CULIMIT_KEEP_ROLLED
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
CULIMIT_FUNCTION double sum_of_factor(const Fused& values, const Cell& cell, bool is_left) {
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
CULIMIT_FUNCTION u32 mask_bits(const Fused& values, const Cell& byte) {
    u32 bits = 0;
    Cell cell = byte;
    CULIMIT_KEEP_ROLLED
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

CULIMIT_FUNCTION double stored_addend(const Fused& values, const Cell& cell) {
    return addend_value(values, cell) * scalar_sign(values, true, cell.row) / values.scales.addend;
}

CULIMIT_FUNCTION double stored_factor(const Fused& values, const Cell& cell) {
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
CULIMIT_FUNCTION double stored_scale(const Fused& values, const Cell& cell) {
    const u64 side = values.part == FusedPart::left_scale ? 0 : 1;
    return (side == 0 ? values.scales.left : values.scales.right) == ScaleMode::block
               ? scale_at(values, side, cell.column, cell.row)
               : scale_at(values, side, cell.row, cell.column);
}

// Before it is scaled and rounded.
CULIMIT_FUNCTION Bounded bounded_at(const Fused& values, const Cell& cell) {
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
CULIMIT_FUNCTION Bounded fused_at(const Fused& values, const Cell& cell) {
    const Bounded exact = bounded_at(values, cell);
    const double value = exact.value * values.factor;
    const double error = exact.error * values.factor;
    return {value, error + values.errors.relative * (magnitude_of(value) + error) +
                       values.errors.absolute};
}

// An element without the bits of a mask that may be anything.
CULIMIT_FUNCTION double comparable(const Fused& values, const Cell& cell, double actual) {
    return values.part == FusedPart::mask ? static_cast<u32>(actual) & mask_bits(values, cell) >> 8
                                          : actual;
}

CULIMIT_FUNCTION bool starts_as_addend(const Fused& values) {
    return values.part == FusedPart::result && values.addend.in_place && values.scalars.beta != 0;
}

} // namespace culimit
