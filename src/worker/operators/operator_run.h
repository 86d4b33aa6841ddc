// One call of an operator: its inputs, its results and its gradients, which last as long as it
// does.
#pragma once

#include "worker/operators/operator_calls.h"
#include "worker/operators/tensor_checker.h"

namespace culimit {

struct OperatorBench {
    OperatorCalls& calls;
    Checker& checker;
    const DeclaredOperator& declared;
};

// Along the enlarged axis. The period is 0 where a stride is enlarged.
struct OperatorData {
    u64 period = 0;
    EmptyMiddle empty_middle = EmptyMiddle::nothing;
};

class OperatorRun {
public:
    OperatorRun(const OperatorBench& bench, TestOperator its_test, OperatorData data);
    OperatorRun(const OperatorRun&) = delete;
    OperatorRun& operator=(const OperatorRun&) = delete;
    ~OperatorRun() { bench_.calls.forget(number_); }

    // Each adds to the results, and throws DeviceError.
    void forward();
    // `outputs` are those of a small run, and say how the gradients that it is given repeat.
    void backward(const std::vector<LearntResult>& outputs);

    const TestOperator test;
    std::vector<Tensor> inputs;
    std::vector<Tensor> results;
    // Inside the operator.
    double seconds = 0;

private:
    void place(Tensor& tensor, const std::vector<u64>& periods, TensorValues values);
    void add_results(const std::function<std::vector<Tensor>()>& call);

    const OperatorBench& bench_;
    OperatorData data_;
    u64 number_;
    std::vector<std::shared_ptr<void>> memory_;
};

} // namespace culimit
