#pragma once

#include "model/device/transfer.h"

namespace culimit {

// By the driver's call for its shape. Throws DeviceError.
void queue_transfer(const Transfer& transfer);

} // namespace culimit
