// Which results of a program were wrong, and whether known patterns account for them.
#pragma once

#include "model/compiler/pattern.h"
#include "model/result/observation.h"

namespace culimit::compiler {

// By the statement of each output that has any.
using WrongResults = std::vector<std::pair<std::size_t, Inputs>>;

// An Observation numbers results so: the statement of the output first, and then the input.
struct ResultPlace {
    std::size_t output;
    u64 input;

    i64 index() const { return static_cast<i64>(output * kInputs + input); }
    static ResultPlace at(u64 index) { return {index / kInputs, index % kInputs}; }
};

// `after` is the memory once the kernel has run.
WrongResults wrong_results(const Program& program, const Evaluation& evaluation,
                           std::span<const u64> after);

Inputs in_any_output(const WrongResults& wrong);

// Every result, as for a program that the compiler crashes on.
WrongResults all_results(const Program& program);

// Those that meet none of the patterns.
WrongResults unaccounted(WrongResults wrong, const std::vector<Pattern>& patterns,
                         const Program& program, const Evaluation& traced);

// Whether each of a failure's samples meets one of the patterns, or with no sample any result.
bool account_for(const std::vector<Pattern>& patterns, const Program& program,
                 const Observation& seen);

} // namespace culimit::compiler
