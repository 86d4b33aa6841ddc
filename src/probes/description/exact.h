// Exact checks: values for a routine's operands whose result has a closed form.
#pragma once

#include "probes/description/routine.h"

namespace culimit::routines {

// An operand as a factor of a product.
struct FactorName {
    FactorName(const char* name = "") : operand(name) {}

    std::string_view operand;
    Condition is_transposed;
};

// Always, or where that flag is set. This is on top of the operand's own `transposed_by`.
FactorName transposed(const char* operand, std::string_view flag = {});

// The flag by which a routine conjugates what it transposes.
inline constexpr std::string_view kConjugate = "conjugate";

// out = alpha left right + beta out. With no right factor, `left` is a column that is taken once.
// An `addend` is the operand that beta multiplies in place of `out`.
ExactCheck product(Quantity alpha, FactorName left, FactorName right, Quantity beta,
                   std::string_view out, std::string_view addend = {});

// out = alpha out.
ExactCheck scaled(Quantity alpha, std::string_view out);

// `result` is where the largest magnitude of a vector stands, counted from 1. That parameter says
// where to put it, counted from 0.
ExactCheck largest_magnitude(std::string_view vector, std::string_view position,
                             std::string_view result);

inline constexpr i64 kMostPerRow = 64;

// out = alpha A right + beta out, for the sparse A of cusparse.h.
ExactCheck sparse_product(Quantity alpha, std::string_view right, Quantity beta,
                          std::string_view out);

// Each column of `out` is the forward Fourier transform of that of `in`, within 8 (2 + log2 n)
// roundoffs of its magnitude, and 2 sqrt(n) roundoffs of a double.
ExactCheck fourier_transform(std::string_view in, std::string_view out);

} // namespace culimit::routines
