// The patterns that plans fill buffers with and expect of them.
#pragma once

#include "kernels/pattern.cuh"
#include "model/data/element_type.h"

namespace culimit {

// A new salt for one use of another, such as one buffer of a case.
u64 derive_salt(u64 salt, std::string_view use);

// Every bit varies. For data that is only moved.
Pattern noise(u64 salt);

// Values of the type, any two of which add exactly.
Pattern addends(ElementType type, u64 salt);

// The elementwise sum of two `addends`, in integer arithmetic alone.
Pattern sum_of(ElementType type, const Pattern& left, const Pattern& right);

// For the guard zones beside a user's buffer: values that a kernel is unlikely to write, and that a
// sum or a product changes. Reals lie in (-4, -2].
Pattern canaries(ElementType type, u64 salt);

// Differs from the pattern in every bit: the poison for an output.
Pattern complement(Pattern pattern);

} // namespace culimit
