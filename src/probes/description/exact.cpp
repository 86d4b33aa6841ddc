#include "probes/description/exact.h"

namespace culimit::routines {
namespace {

u64 extent_in(const Quantity& extent, const CallBuilder& call) {
    return static_cast<u64>(extent.in(call.input));
}

ExactProduct product_into(const PlacedOperand& out, u64 terms, ElementType factor_type, i64 alpha,
                          i64 beta, const CallBuilder& call) {
    const u64 batch = extent_in(out.described.batch, call);
    return exact_product({checked_multiply(extent_in(out.described.rows, call), batch),
                          checked_multiply(extent_in(out.described.columns, call), batch), terms,
                          factor_type, out.type, alpha, beta, call.input.salt});
}

bool is_transposed(const FactorName& factor, const CallBuilder& call) {
    return factor.is_transposed && factor.is_transposed(call.input);
}

// An operand that the call conjugates is stored conjugated, so that the product stays the same.
void hold_factor(const FactorName& name, const Factor& values, ComplexUnit unit,
                 CallBuilder& call) {
    PlacedOperand& factor = call.operand(name.operand);
    const bool is_conjugated =
        find_named(call.input.params, kConjugate) != nullptr && call.input.flag(kConjugate) &&
        (is_transposed(name, call) || factor.described.is_transposed(call.input));
    factor.hold(values, {unit.real, is_conjugated ? -unit.imaginary : unit.imaginary});
}

void hold_addend(PlacedOperand& addend, Product& result, const CallBuilder& call) {
    result.addend.in_place = false;
    if (addend.described.is_broadcast(call.input)) {
        (addend.shape.view.row_major ? result.addend.row_step : result.addend.column_step) = 0;
    }
    Product alone = result;
    alone.alpha = 0;
    alone.beta = 1;
    addend.hold(alone, kProductUnit);
}

} // namespace

FactorName transposed(const char* operand, std::string_view flag) {
    FactorName factor(operand);
    factor.is_transposed = [=](const ProbeInput& input) {
        return flag.empty() || input.flag(flag);
    };
    return factor;
}

ExactCheck product(Quantity alpha, FactorName left, FactorName right, Quantity beta,
                   std::string_view out, std::string_view addend) {
    return [alpha, left = std::move(left), right = std::move(right), beta, out,
            addend](CallBuilder& call) {
        const PlacedOperand& a = call.operand(left.operand);
        PlacedOperand& result = call.operand(out);
        const bool a_is_transposed = is_transposed(left, call);
        const u64 terms = extent_in(a_is_transposed ? a.described.rows : a.described.columns, call);
        ExactProduct values =
            product_into(result, terms, a.type, alpha.in(call.input), beta.in(call.input), call);
        values.left.terms_are_rows = a_is_transposed;
        hold_factor(left, values.left, kLeftUnit, call);
        if (!addend.empty()) {
            hold_addend(call.operand(addend), values.out, call);
        }
        result.hold(values.out, right.operand.empty() ? kLeftUnit : kProductUnit);
        if (!right.operand.empty()) {
            values.right.terms_are_rows = !is_transposed(right, call);
            hold_factor(right, values.right, kRightUnit, call);
            call.plan.terms_covered = values.out.weights.count;
        }
    };
}

ExactCheck scaled(Quantity alpha, std::string_view out) {
    return [=](CallBuilder& call) {
        PlacedOperand& result = call.operand(out);
        const i64 factor = alpha.in(call.input);
        if (factor == 0 || factor == 1) {
            throw ValueError("scaling needs an alpha other than 0 or 1");
        }
        Product values = product_into(result, 1, result.type, 1, factor, call).out;
        values.alpha = 0;
        result.hold(values);
    };
}

ExactCheck largest_magnitude(std::string_view vector, std::string_view position,
                             std::string_view result) {
    return [=](CallBuilder& call) {
        PlacedOperand& x = call.operand(vector);
        if (call.input.number(position) >= x.described.rows.in(call.input)) {
            throw ValueError(
                formatted("'{}' must be less than '{}'", position, x.described.rows.text()));
        }
        x.hold(
            Peak{product_into(x, 1, x.type, 1, 0, call).left.offsets, call.input.size(position)});
        call.operand(result).hold(Ramp{call.input.number(position) + 1, 0});
    };
}

ExactCheck sparse_product(Quantity alpha, std::string_view right, Quantity beta,
                          std::string_view out) {
    return [=](CallBuilder& call) {
        PlacedOperand& values = call.operand("values");
        PlacedOperand& b = call.operand(right);
        PlacedOperand& result = call.operand(out);
        const u64 per_row = extent_in(values.described.columns, call);
        const u64 k = extent_in(b.described.rows, call);
        if (per_row > k) {
            throw ValueError(
                formatted("'per_row' cannot be more than '{}'", b.described.rows.text()));
        }
        // Made for twice the most terms, so that any pairing of weights is exact and none is 0.
        const ExactProduct dense = product_into(result, 2 * kMostPerRow, values.type,
                                                alpha.in(call.input), beta.in(call.input), call);
        const SparseColumns columns{divider(k / per_row), k % per_row};
        call.operand("row_offsets").hold(Ramp{0, static_cast<i64>(per_row)});
        call.operand("columns").hold(columns);
        values.hold(dense.left);
        b.hold(dense.right, kRightUnit);
        result.hold(SparseProduct{dense.left.offsets, dense.right.offsets, dense.left.terms.weights,
                                  columns, per_row, dense.out.addend, dense.out.alpha,
                                  dense.out.beta},
                    kProductUnit);
        call.plan.terms_covered = per_row;
    };
}

ExactCheck fourier_transform(std::string_view in, std::string_view out) {
    return [=](CallBuilder& call) {
        constexpr u64 kAmplitudes = 7;
        PlacedOperand& signal = call.operand(in);
        const u64 length = extent_in(signal.described.rows, call);
        const auto n = static_cast<double>(length);
        const double roundoff = 1 / static_cast<double>(traits_of(signal.type).largest_whole);
        const Periodic amplitudes = periodic(kAmplitudes, call.input.salt_for("amplitudes"));
        const u64 salt = call.input.salt_for("shifts");
        // The host's cosine and the device's differ in their last bits.
        signal.hold(Chirp{false, length, 1, amplitudes, salt, 8 * roundoff});
        // The signal is worked out in doubles, and at some lengths its errors add up in one bin.
        const double from_signal = std::sqrt(n) * std::numeric_limits<double>::epsilon();
        call.operand(out).hold(Chirp{true, length, std::sqrt(n), amplitudes, salt,
                                     8 * (2 + std::log2(n)) * roundoff + from_signal});
    };
}

} // namespace culimit::routines
