// What a call reaches, what it aims at, and what it costs.
#pragma once

#include "runner/hunt/candidate.h"
#include "runner/hunt/libraries/call.h"

namespace culimit {

// `is_known_legal` says that the library has taken the call without its stretch.
Profile profile_of(const Call& call, const Candidate& candidate, bool is_known_legal);

} // namespace culimit
