// The operators of the one file that a worker in Python has loaded.
#pragma once

#include "model/operators/tensor.h"
#include "worker/user_code/framework_heap.h"
#include "worker/user_code/user_functions.h"

namespace culimit {

class OperatorCalls {
public:
    OperatorCalls(PythonCallback python, FrameworkHeap& heap) : python_(python), heap_(heap) {}

    // It does not throw.
    const OperatorFile& load(const std::string& path);
    // Of a user's file, as it was loaded.
    const std::string& text() const { return text_; }
    // Throws ValueError, with the nearest name.
    const DeclaredOperator& find(const std::string& name) const;
    std::string source_of(const std::string& name) const;

    // Both wait for the device, and throw DeviceError. The results last until the call is
    // forgotten.
    std::vector<Tensor> forward(u64 call, const std::string& name,
                                const std::vector<Tensor>& inputs) const;
    std::vector<Tensor> backward(u64 call, const std::vector<Tensor>& gradients) const;
    void forget(u64 call) const noexcept;

    u64 next_call() { return ++calls_; }
    FrameworkHeap& heap() const { return heap_; }

private:
    std::vector<Tensor> run(const char* verb, u64 call, const std::string& name,
                            const std::vector<Tensor>& tensors) const;

    PythonCallback python_;
    FrameworkHeap& heap_;
    OperatorFile file_;
    std::string text_;
    u64 calls_ = 0;
};

} // namespace culimit
