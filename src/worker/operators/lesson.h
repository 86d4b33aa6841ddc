// What two small runs of an operator tell of its results at any greater length or stride.
#pragma once

#include "worker/operators/operator_run.h"

namespace culimit {

struct Lesson {
    OperatorData data;
    // The second small run, which larger ones are held against.
    std::unique_ptr<OperatorRun> run;
    // In the order of that run's.
    std::vector<LearntResult> results;
    bool has_backward = false;
    // What is wrong at these sizes already, and in which result, if it is in one.
    std::string flaw;
    std::string flawed_result;

    std::size_t checkable() const {
        return static_cast<std::size_t>(std::ranges::count(results, true, &LearntResult::repeats));
    }
};

// For a case whose length leaves the same remainder as `test`'s. Throws DeviceError.
Lesson learn(const OperatorBench& bench, const TestOperator& test, OperatorData data);
// Tries the other kinds of data where `plain` leaves a result unchecked, and keeps the best.
Lesson improved(Lesson plain, const OperatorBench& bench, const TestOperator& test);

// Whether an axis of that length is worth the longer period's small runs.
bool suits_long_period(u64 length, u64 short_period);

TensorReference reference_for(const LearntResult& result, double tolerance);

} // namespace culimit
