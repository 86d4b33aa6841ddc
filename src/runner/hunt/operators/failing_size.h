// Repeats an operator's failure, and finds the adjacent sizes of which one is right and one wrong.
#pragma once

#include "model/operators/repetition.h"
#include "model/result/result.h"

#include <functional>

namespace culimit {

struct FailingSize {
    // At the least size that was seen to fail.
    Result failure;
    std::optional<Result> neighbour;
    u64 repeats = 0;
    u64 failed_repeats = 0;
    // Why it is no fair accusation; empty where it is one.
    std::string doubt;
    // A GPU fault or a time-out that an attempt met.
    std::optional<Result> harm;
    // Another failure, which begins at a smaller size.
    std::optional<Result> other;
    // By that one, whenever it was run again.
    bool is_hidden = false;
};

// None where the case must not be run.
using OperatorAttempt = std::function<std::optional<Result>(const TestOperator& test, u64 pass)>;

FailingSize find_failing_size(const Result& failure, const DeclaredOperator& declared,
                              const OperatorAttempt& attempt);

// The case at the size of the last call that it made.
TestOperator test_reached_by(const Result& result);
// The first of the operator's types that is wider. In it rounding shrinks, and a wrong index stays.
std::optional<ElementType> wider_type(const DeclaredOperator& declared,
                                      std::optional<ElementType> type);
std::optional<u64> detail_number(const Result& result, std::string_view key);
bool is_in_backward_pass(const Result& failure);
bool may_be_rounding(const Result& result);
bool harmed_device(const Result& result);

} // namespace culimit
