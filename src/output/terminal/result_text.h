// Results and environments in words.
#pragma once

#include "model/result/environment.h"
#include "model/result/result.h"

namespace culimit {

// "12 passed, 1 failed".
std::string describe(const Summary& counts);

// "NVIDIA H100 80GB HBM3 (sm_90, 79.18 GiB)".
std::string describe(const DeviceFacts& device);
std::string describe(const DriverInfo& driver);
std::string describe(const ToolkitInfo& toolkit);

// "cublas 13.1.0.3, cufft 12.0.0.61".
std::string describe_libraries(const ToolkitInfo& toolkit);

std::vector<std::string> known_fault_lines(const std::vector<KnownFaultCount>& fault_counts,
                                           bool reproduced);

// What the failure is consistent with, and what the sanitizer found.
std::vector<std::string> cause_lines(const Result& result);

// The outcome and its reason, those, the parameters, and the samples: a line each.
std::vector<std::string> evidence_lines(const Result& result);

// For a result that has a limit.
std::vector<std::string> limit_lines(const Result& result);

// "m=2 n=4".
std::string assignments(const Named<Scalar>& values);

} // namespace culimit
