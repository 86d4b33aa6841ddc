// The units and error bounds of a product with scales, real scalars or an epilogue.
#pragma once

#include "model/data/contents.h"

namespace culimit {

struct FusedSpec {
    u64 terms;
    // As the call gets them, in its own type.
    double alpha;
    double beta;
    Activation activation;
    bool adds_bias;
    ElementType sum_type;
    // Of C, in which a library may also hold parts of a sum.
    ElementType addend_type;
    ElementType bias_type;
    u64 salt;
};

// The result, with no scales and before it is stored. Throws ValueError where the scalars would
// take C or the bias out of its type's range.
Fused fused_product(const FusedSpec& spec);

// A power of two by which an FP8 output is brought to a few dozen.
double output_scale(const Fused& result);

// That part of it, times `factor`, as an output of that type. Throws ValueError where it would
// overflow, or where a term would be too small to show.
Fused stored_as(Fused values, FusedPart part, ElementType type, double factor = 1);

// The largest magnitude of the result, or of the auxiliary output, as a constant in f32.
Fused largest_magnitude(const Fused& values, FusedPart part, u64 batches);

} // namespace culimit
