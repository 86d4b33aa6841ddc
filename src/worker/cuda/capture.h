// Reads the names of the kernels that some work would launch, from a graph that never runs.
#pragma once

#include "model/result/preview.h"
#include "worker/cuda/driver.h"

#include <unordered_map>

namespace culimit {

class Capture {
public:
    // Drivers name kernels from CUDA 12.3 on.
    static bool is_possible();

    // In the current context.
    Capture();

    // False after a fault of the GPU.
    bool is_usable() const { return driver().stream_wait.unchecked(stream_) == CUDA_SUCCESS; }
    u64 stream() const { return reinterpret_cast<u64>(stream_); }
    // `work` launches on that stream. What it throws passes through.
    Preview record(const std::function<void()>& work);

private:
    const std::string& name_of_kernel(const CUDA_KERNEL_NODE_PARAMS_v2& launch);

    CUstream stream_ = nullptr;
    // By their mangled names.
    std::unordered_map<std::string, std::string> names_;
};

} // namespace culimit
