// A case that `culimit init` wrote may fail only because a guess was wrong.
#pragma once

#include "runner/weighing/reruns.h"

namespace culimit {

// While the case lists guesses, its failure stands only if a small call shows that they work.
void weigh_guesses(Execution& execution, const Case& tried, Reruns& trials);

} // namespace culimit
