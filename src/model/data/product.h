// Operands whose product is exact in its types, and as varied as that allows.
#pragma once

#include "model/data/contents.h"

namespace culimit {

// out = alpha x left x right + beta x out.
struct ProductSpec {
    // Of the result, counting every matrix of a batch.
    u64 rows;
    u64 columns;
    u64 terms;
    ElementType type;
    ElementType out_type;
    i64 alpha;
    i64 beta;
    u64 salt;
    // Then the result need be exact only in f32, and is rounded to its own type.
    bool is_rounded = false;
};

// Of complex operands: no part of either, or of their product, is 0 or equals another.
inline constexpr ComplexUnit kLeftUnit{1, 2};
inline constexpr ComplexUnit kRightUnit{3, 1};
inline constexpr ComplexUnit kProductUnit{1, 7};

struct PositiveProduct {
    Factor left;
    Factor right;
    Product out;
};

// Each is none where its result would not be exact, and throws ValueError for an alpha of 0. The
// second gives the result, for a sum of any length.
std::optional<PositiveProduct> positive_product(const ProductSpec& spec);
std::optional<Balanced> balanced_product(const ProductSpec& spec);

// A bound on the sum of the terms at a power-of-two stride, such as one thread of a kernel adds up.
u64 largest_strided_sum(const Balance& terms);

// For a product that is neither of those.
[[noreturn]] void refuse_inexact(const ProductSpec& spec);

// The most varied terms and addend, whatever the scalars.
Balanced richest_balanced(u64 terms, u64 salt);
// No run of its terms adds up to more.
u64 largest_sum(const Balance& terms);

// Takes out every `step`th term from `first` on.
void take_out_terms(WeightSums& sums, const Terms& terms, u64 first, u64 step);

} // namespace culimit
