// Runs the kernels of kernels/tensor_kernels.cuh over whole tensors.
#pragma once

#include "model/operators/repetition.h"
#include "worker/checks/checker.h"

namespace culimit {

// It only queues its work.
void fill_with(Checker& checker, const Tensor& tensor, const std::vector<Fold>& folds,
               const TensorValues& values);

// The size of the values from which a value near 0 may have come.
double typical_value(Checker& checker, const Tensor& tensor);

// Holds each element of `large` against that of `small` to which it folds. Throws CheckerFailed.
Tally verify_against(Checker& checker, const Tensor& large, const Tensor& small,
                     const std::vector<Fold>& folds, TensorReference reference);

u64 read_element(Device& device, const Tensor& tensor, const std::vector<u64>& place);

} // namespace culimit
