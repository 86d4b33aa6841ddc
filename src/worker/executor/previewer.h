// Makes the library calls of a plan, but captures the call under test in place of running it.
#pragma once

#include "model/plan/plan.h"
#include "worker/cuda/capture.h"
#include "worker/libraries/libraries.h"

namespace culimit {

inline constexpr std::string_view kPreviewing = "asking the library for its kernels";

// For one thread.
class Previewer {
public:
    // The device is a GPU.
    Previewer(Device& device, Libraries& libraries);

    Preview preview(const Plan& plan);
    const Capture& capture() const { return capture_; }

private:
    Preview preview_once(const Plan& plan);
    Preview make_calls(const Plan& plan);

    Libraries& libraries_;
    Capture capture_;
    // Nothing reads or writes the operands, so each is a place in this.
    Allocation addresses_;
};

} // namespace culimit
