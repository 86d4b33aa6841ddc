// One call of a user's kernel, with every number evaluated.
#pragma once

#include "kernels/tolerance.cuh"
#include "model/data/element_type.h"
#include "model/user_kernel/program.h"

#include <memory>
#include <optional>

namespace culimit {

struct KernelArgument {
    std::string name;
    ElementType type = ElementType::f32;
    // Of a buffer; a scalar has none.
    std::optional<u64> count;
    // Of a scalar.
    u64 bits = 0;
    // Formulas in CUDA C++; either may be empty.
    std::string fill;
    std::string expect;
    // False for a buffer that the kernel may change as it likes.
    bool checked = true;
    Tolerance tolerance;

    bool has_formula() const { return !fill.empty() || !expect.empty(); }
    bool is_tolerant() const {
        return tolerance.absolute != 0 || tolerance.relative != 0 || tolerance.equal_nan;
    }

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("type", self.type);
        visit("count", self.count);
        visit("bits", self.bits);
        visit("fill", self.fill);
        visit("expect", self.expect);
        visit("checked", self.checked);
        visit("atol", self.tolerance.absolute);
        visit("rtol", self.tolerance.relative);
        visit("equal_nan", self.tolerance.equal_nan);
    }
};

struct KernelCall {
    std::string entry;
    std::vector<KernelArgument> arguments;
    // Those of the case's numbers that the formulas use: i64 or double.
    Named<Scalar> values;
    // Null in a worker, which is given compiled code.
    std::shared_ptr<const Program> program;

    // There is one.
    const KernelArgument& buffer_named(std::string_view name) const {
        return *std::find_if(arguments.begin(), arguments.end(), [&](const KernelArgument& one) {
            return one.count && one.name == name;
        });
    }

    static void fields(auto& self, auto&& visit) {
        visit("entry", self.entry);
        visit("arguments", self.arguments);
        visit("values", self.values);
    }
};

// A call's kernel and its formulas, as the driver takes them.
struct CallCode {
    std::string symbol;
    std::string kernel;
    // Empty where no buffer has a formula.
    std::string formulas;
};

} // namespace culimit
