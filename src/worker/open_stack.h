// A worker's start: loads the driver and a toolkit, and opens a device.
#pragma once

#include "worker/breadcrumb.h"
#include "worker/device.h"
#include "worker/libraries/libraries.h"
#include "worker/protocol.h"

namespace culimit {

struct OpenStack {
    Stack stack;
    std::string image;
    // Null unless the purpose is to run cases.
    std::unique_ptr<Device> device;
    Libraries libraries{{}};
};

// Throws with the cause, and leaves in `open` what it had learnt by then.
void open_stack(const WorkerSetup& setup, std::string image, Breadcrumb& breadcrumb,
                OpenStack& open);

} // namespace culimit
