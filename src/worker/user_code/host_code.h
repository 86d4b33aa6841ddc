// NVRTC refuses host code, and most .cu files have some: a launcher, or a main.
#pragma once

#include "model/user_code/program.h"

namespace culimit {

// Blanks the functions and variables that a log of NVRTC's refuses as the host's, and keeps every
// line in its place. Returns whether it found any.
bool drop_host_code(Program& program, std::string_view log);

} // namespace culimit
