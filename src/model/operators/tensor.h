// The shapes and strides of an operator's tensors.
#pragma once

#include "model/operators/declaration.h"
#include "model/operators/steps.h"

namespace culimit {

struct Tensor {
    std::string name;
    ElementType type = ElementType::f32;
    bool is_bool = false;
    std::vector<u64> shape;
    // In elements.
    std::vector<i64> strides;
    u64 address = 0;
    // Of an output: whether the backward pass is given a gradient for it.
    bool has_gradient = false;
    // Of an output: its last axis holds the two parts of a complex number.
    bool is_complex = false;

    u64 elements() const;
    // From its first element to its last, with the gaps. No stride is negative.
    u64 span_bytes() const;
    // Its axes, the one with the least stride first.
    std::vector<std::size_t> order() const;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("type", self.type);
        visit("is_bool", self.is_bool);
        visit("shape", self.shape);
        visit("strides", self.strides);
        visit("address", self.address);
        visit("has_gradient", self.has_gradient);
        visit("is_complex", self.is_complex);
    }
};

// With no gaps, and its axes in that order from the innermost; by default the last is.
std::vector<i64> packed_strides(const std::vector<u64>& shape, std::vector<std::size_t> order = {});

// Strides are multiples of this, since kernels ask for aligned ones.
inline constexpr u64 kStrideStep = 64;

// The input of that case, whose length is set. It has no address. Throws ValueError.
Tensor input_of(const DeclaredInput& input, const DeclaredOperator& of, const TestOperator& test);
// The least stride of the case's axis at which its inputs do not overlap; 0 where none has the
// axis.
u64 least_stride(const DeclaredOperator& of, TestOperator test);

// Both are such as "C=4 H=16". The first throws ValueError.
Named<u64> parse_sizes(const std::string& text);
std::string sizes_text(const Named<u64>& sizes);
// Such as "[513, 32]".
std::string shape_text(const std::vector<u64>& shape);

} // namespace culimit
