// The process that loads CUDA and runs plans, and that may die of them.
#pragma once

#include <string_view>

namespace culimit {

// The argument with which a supervisor starts this binary as its worker.
inline constexpr std::string_view kWorkerArgument = "--as-worker";

int worker_main();

} // namespace culimit
