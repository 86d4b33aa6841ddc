// What a plan says of the thing that it tests, beyond its steps. A load or a program of the
// compiler is wholly in its steps.
#pragma once

#include "model/plan/quantity.h"
#include "model/result/outcome.h"
#include "model/user_code/small_run.h"

namespace culimit {

// What the values of a routine's operands depend on, so that a reproducer's sizes can be changed.
struct DataSizes {
    // Of each sum of a product.
    Quantity terms = 1;
    // Of a sparse matrix, and the positions and entries of each line.
    Quantity lines = 0;
    Quantity positions = 0;
    Quantity per_line = 1;
    // Of a transform.
    std::array<Quantity, 3> lengths{1, 1, 1};
};

// What a call is held to, beyond the right result for values that do not round.
enum class Promise { result, precision, nan_input, nan_output, same_bits };

constexpr auto names_of(Promise /*tag*/) {
    return std::to_array<std::string_view>(
        {"result", "precision", "nan_input", "nan_output", "same_bits"});
}

struct RoutineSubject {
    // False for a call that the library's manual does not promise to support.
    bool is_documented = true;
    // What the manual asks of this kind of call in particular.
    std::vector<std::string_view> rules;
    Promise promise = Promise::result;
    CheckKind check = CheckKind::exact;
    // What its outputs must agree with, in words, where they have no formula.
    std::string reference;
    // Where its result is compared, the sizes at which the reference would not share its bugs.
    std::vector<std::string_view> checked_sizes;
    // How many terms of each sum are not zero.
    std::optional<u64> terms_covered;
    DataSizes sizes;
    // Whether the call under test can be captured in a CUDA graph.
    bool can_be_captured = true;
    // About how long that call takes beyond moving its operands.
    double serial_seconds = 0;

    bool is_compared() const { return check != CheckKind::exact; }
};

// A user's kernel or function.
struct CodeSubject {
    UserCall call;
    std::optional<SmallRun> small_run;
    // Why a pass proves little, where that is known beforehand.
    std::vector<std::string> weaknesses;
};

} // namespace culimit
