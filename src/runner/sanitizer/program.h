// Where compute-sanitizer is, and how it is started.
#pragma once

#include "model/result/sanitizer_report.h"
#include "worker/toolkit/kernel_image.h"

namespace culimit {

inline constexpr std::string_view kSanitizer = "compute-sanitizer";

// The toolkit's own, or else the first on PATH. Throws CannotTest where there is none.
Component find_sanitizer(const Toolkit& toolkit);

// The options that a case and its reproducer share.
std::vector<std::string> sanitizer_options(SanitizerTool tool);

// To be followed by the program that it is to check.
std::vector<std::string> sanitizer_command(const std::string& path, SanitizerTool tool,
                                           int log_descriptor);

} // namespace culimit
