// Exact checks: values for a routine's operands whose result has a closed form.
#pragma once

#include "probes/description/routine.h"

namespace culimit::routines {

// An operand as a factor of a product.
struct FactorName {
    FactorName(const char* name = "") : operand(name) {}

    std::string_view operand;
    Condition is_transposed;
    bool is_always_conjugated = false;
};

// Always, or where that flag is set. This is on top of the operand's own `transposed_by`.
FactorName transposed(const char* operand, std::string_view flag_name = {});

FactorName conjugate_transposed(const char* operand);

// The flag by which a routine conjugates what it transposes.
inline constexpr std::string_view kConjugate = "conjugate";

// out = alpha left right + beta out. With no right factor, `left` is a column that is taken once.
// An `addend` is the operand that beta multiplies in place of `out`.
ExactCheck product(Quantity alpha, FactorName left, FactorName right, Quantity beta,
                   std::string_view out, std::string_view addend = {});

// out = alpha out.
ExactCheck scaled(const Quantity& alpha, std::string_view out);

// `result` is where the largest magnitude of a vector stands, or the least, counted from 1. That
// parameter says where to put it, counted from 0.
ExactCheck extreme_magnitude(std::string_view vector, std::string_view position,
                             std::string_view result, bool is_least);

// The rest is for a check that gives values to its operands itself.
ProductSpec product_into(const PlacedOperand& out, u64 terms, ElementType factor_type, i64 alpha,
                         i64 beta, const CallBuilder& call);
// An operand that the call conjugates is stored conjugated, so that the product stays the same.
ComplexUnit stored_unit(const FactorName& name, ComplexUnit unit, CallBuilder& call);
// It fits `values` to a C that is apart from the output, and may be broadcast.
void set_apart(Addend& values, const PlacedOperand& addend, const CallBuilder& call);
// For Promise::nan_input, in the last term of op(A)'s last row and the first of B's last column.
void plant_nans(const FactorName& left, const FactorName& right, PlacedOperand& result,
                CallBuilder& call);

inline u64 extent_in(const Quantity& extent, const CallBuilder& call) {
    return static_cast<u64>(extent.in(call.input));
}

} // namespace culimit::routines
