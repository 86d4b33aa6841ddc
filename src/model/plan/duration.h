// Rough running times, for the progress bar and for GPUs with a watchdog. Never reported.
#pragma once

#include "model/device/facts.h"
#include "model/plan/plan.h"

namespace culimit {

double longest_launch_seconds(const Plan& plan, const DeviceFacts& facts);
double estimate_seconds(const Plan& plan, const DeviceFacts& facts);

} // namespace culimit
