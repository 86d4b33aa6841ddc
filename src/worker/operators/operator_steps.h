// The step that tests an operator: small runs first, and then ever larger ones up to its case.
#pragma once

#include "model/operators/script.h"
#include "worker/executor/run_state.h"
#include "worker/operators/lesson.h"

namespace culimit {

class OperatorSteps {
public:
    OperatorSteps(RunState& state, OperatorCalls& calls) : state_(state), calls_(calls) {}

    // Throws Skipped, and what OperatorRun throws.
    void perform(const TestOperator& given);

    // Adds what only the worker knows: the memory that the case took, and the code of a failure.
    void complete(Execution& execution) const;

private:
    struct Rung {
        TestOperator test;
        u64 elements = 0;
        double seconds = 0;
        u64 bytes = 0;
    };

    void prepare(TestOperator& test);
    void learn_for(TestOperator& test);
    u64 periods_beyond_lesson(const TestOperator& test) const;
    u64 largest_tensor(const TestOperator& test) const;
    u64 length_past(TestOperator test) const;
    void note_reach(const TestOperator& test);
    void require_room_and_time(const std::vector<Rung>& climbed, const Rung& next);
    ScriptFacts& start_script(const TestOperator& large);
    // Has the script make the backward pass too.
    void script_outputs();
    // Gives what is wrong, if anything.
    std::optional<Observation> climb(Rung& rung);
    std::optional<Observation> check(const OperatorRun& run, std::size_t first);
    Observation describe(const Tensor& large, const LearntResult& learnt, const Tally& tally,
                         double tolerance);

    RunState& state_;
    OperatorCalls& calls_;
    std::optional<OperatorBench> bench_;
    const DeclaredAxis* axis_ = nullptr;
    u64 memory_limit_ = 0;
    std::optional<Lesson> lesson_;
    // Of the last call that was made.
    std::optional<ScriptFacts> script_;
    u64 checked_ = 0;
    std::optional<u64> bytes_;
    // Of a result that rounding may explain.
    std::string doubt_;
};

} // namespace culimit
