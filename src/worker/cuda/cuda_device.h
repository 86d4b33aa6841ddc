// A GPU, through the driver API.
#pragma once

#include "worker/device.h"

namespace culimit {

// The driver would not load the image.
struct KernelsRejected : CannotTest {
    using CannotTest::CannotTest;
};

// Makes the GPU's context ahead of `open_cuda_device`, which meets any error again.
void prepare_context(int ordinal) noexcept;

// `image` is a cubin, PTX or fatbin of the built-in kernels. Without one, the device skips every
// case. Throws CannotTest with the cause.
std::unique_ptr<Device> open_cuda_device(int ordinal, std::vector<int> peers, DeviceFacts facts,
                                         std::string_view image);

} // namespace culimit
