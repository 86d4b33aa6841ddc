// What python/culimit.py says of an operator: its inputs, and the rules of their axes.
#pragma once

#include "model/data/element_type.h"
#include "model/result/environment.h"
#include "model/user_code/call.h"

namespace culimit {

// Their versions are components of a run that calls operators.
inline constexpr auto kFrameworks =
    std::to_array<std::string_view>({"torch", "triton", "cupy", "jax", "numpy"});

// In place of a file: the built-in operators, which are in operators/.
inline constexpr std::string_view kTorchOperators = "torch";

struct DeclaredDim {
    u64 factor = 1;
    // Empty where the factor is all.
    std::string axis;

    static void fields(auto& self, auto&& visit) {
        visit("factor", self.factor);
        visit("axis", self.axis);
    }
};

enum class InputKind { tensor, indices, size };

constexpr auto names_of(InputKind /*tag*/) {
    return std::to_array<std::string_view>({"tensor", "indices", "size"});
}

struct DeclaredInput {
    std::string name;
    InputKind kind = InputKind::tensor;
    std::vector<DeclaredDim> dims;
    // None where it takes the case's type.
    std::optional<ElementType> type;
    bool is_bool = false;
    double least = 0;
    double most = 0;
    // Of indices: the axis that they point into.
    std::string below;
    bool has_gradient = false;
    bool is_changed = false;

    // Indices are never spread, since one that is misread would fault the GPU.
    bool can_spread_along(std::string_view axis) const {
        return kind == InputKind::tensor &&
               std::ranges::find(dims, axis, &DeclaredDim::axis) != dims.end();
    }
    // Then its second axis can be its innermost.
    bool has_channels() const { return kind == InputKind::tensor && dims.size() / 2 == 2; }

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("kind", self.kind);
        visit("dims", self.dims);
        visit("dtype", self.type);
        visit("is_bool", self.is_bool);
        visit("least", self.least);
        visit("most", self.most);
        visit("below", self.below);
        visit("has_gradient", self.has_gradient);
        visit("is_changed", self.is_changed);
    }
};

struct DeclaredAxis {
    std::string name;
    // In rising order.
    std::vector<u64> usual;
    u64 multiple = 1;
    u64 most = kLargestSize;
    // It takes only its usual values.
    bool is_fixed = false;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("usual", self.usual);
        visit("multiple_of", self.multiple);
        visit("most", self.most);
        visit("is_fixed", self.is_fixed);
    }
};

struct DeclaredOperator {
    std::string name;
    ArrayKind arrays = ArrayKind::torch;
    bool has_backward = false;
    // The framework does not derive it.
    bool has_own_backward = false;
    std::vector<ElementType> types;
    // Of any one input or result.
    u64 most_elements = kLargestSize;
    // In the order in which the inputs name them.
    std::vector<DeclaredAxis> axes;
    std::vector<DeclaredInput> inputs;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("arrays", self.arrays);
        visit("backward", self.has_backward);
        visit("has_own_backward", self.has_own_backward);
        visit("types", self.types);
        visit("most_elements", self.most_elements);
        visit("axes", self.axes);
        visit("inputs", self.inputs);
    }
};

// What a worker makes of a file of operators.
struct OperatorFile {
    std::string path;
    std::vector<DeclaredOperator> operators;
    Named<Component> frameworks;
    // Why it could not be loaded.
    std::string failure;
    std::vector<std::string> traceback;

    bool is_built_in() const { return path == kTorchOperators; }

    static void fields(auto& self, auto&& visit) {
        visit("path", self.path);
        visit("operators", self.operators);
        visit("frameworks", self.frameworks);
        visit("failure", self.failure);
        visit("traceback", self.traceback);
    }
};

} // namespace culimit
