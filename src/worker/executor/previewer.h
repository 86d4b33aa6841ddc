// Makes the library calls of a plan, but captures the call under test in place of running it.
#pragma once

#include "worker/breadcrumb.h"
#include "worker/cuda/capture.h"
#include "worker/libraries/libraries.h"

namespace culimit {

class Previewer {
public:
    // The device is a GPU.
    Previewer(Device& device, Libraries& libraries, Breadcrumb& breadcrumb)
        : device_(device), libraries_(libraries), breadcrumb_(breadcrumb) {}

    std::vector<Preview> preview(const std::vector<Plan>& plans);

private:
    void prepare(const std::vector<Plan>& plans, std::size_t threads);
    Preview preview(const Plan& plan, Capture& capture);
    Preview make_calls(const Plan& plan, Capture& capture);

    Device& device_;
    Libraries& libraries_;
    Breadcrumb& breadcrumb_;
    // One for each thread.
    std::vector<Capture> captures_;
    // Nothing reads or writes the operands, so each is a place in this.
    Allocation addresses_;
};

} // namespace culimit
