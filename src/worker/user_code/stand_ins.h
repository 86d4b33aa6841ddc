// The standard headers that users' files include, and that NVRTC lacks.
#pragma once

#include "support/names.h"

namespace culimit {

// Each one's name and text. Those that only host code uses are empty.
Named<std::string> stand_in_headers(bool toolkit_has_headers);

// A user's file, with its includes pointed at them.
std::string including_stand_ins(std::string_view text, const Named<std::string>& stand_ins);

} // namespace culimit
