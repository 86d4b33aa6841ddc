// Waits for a run's ranks, and finds out who is to blame where a collective does not finish.
#pragma once

#include "runner/collective/meeting.h"
#include "runner/collective/rank.h"

#include <deque>

namespace culimit {

// Whether the rank made all its calls, whatever they gave.
bool has_finished(const Execution& execution);

// None where all of `ranks` finished. `members` are the runs that take part.
std::optional<Alarm> watch_ranks(std::deque<Rank>& ranks, Meeting& meeting,
                                 const std::vector<Member>& members, double patience_s,
                                 const std::function<void()>& while_waiting);

} // namespace culimit
