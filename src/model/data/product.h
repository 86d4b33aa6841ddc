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
};

// Of complex operands: no part of either, or of their product, is 0 or equals another.
inline constexpr ComplexUnit kLeftUnit{1, 2};
inline constexpr ComplexUnit kRightUnit{3, 1};
inline constexpr ComplexUnit kProductUnit{1, 7};

struct ExactProduct {
    Factor left;
    Factor right;
    Product out;
};

// Throws ValueError where alpha and beta leave no room for an exact sum.
ExactProduct exact_product(const ProductSpec& spec);

// Takes out every `step`th term from `first` on, of terms that are all kept.
void take_out_terms(WeightSums& sums, const Terms& terms, u64 first, u64 step);

} // namespace culimit
