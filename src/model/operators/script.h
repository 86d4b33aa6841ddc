// An operator's failure as a short script of plain PyTorch.
#pragma once

#include "model/operators/repetition.h"

namespace culimit {

struct ScriptFacts {
    const DeclaredOperator& declared;
    // The calls that failed, and the small one that they were held against.
    TestOperator large;
    TestOperator small;
    // The operator's definition, with its imports.
    std::string source;
    bool is_on_gpu;
    u64 period;
    EmptyMiddle empty_middle;
    // The outputs that the backward pass starts from, if it was reached.
    std::vector<const LearntResult*> differentiated;
    // Its results are right, and it wrote outside them.
    bool writes_astray = false;
    // Null where the call raised or faulted.
    const LearntResult* wrong = nullptr;
    double tolerance = 0;
    // Of its last wrong element, and of the element of the small run that this should equal.
    std::vector<u64> place;
    std::vector<u64> small_place;
};

// It exits 1 where the result is wrong. It is empty for an operator that it cannot call.
std::string operator_script(const ScriptFacts& facts);

} // namespace culimit
