// The steps of a library routine's plan, as the statements of a short reproducer.
#pragma once

#include "output/repro/routine/draft.h"

namespace culimit {

// Adds them to the draft. It leaves out the controls, and what only serves the report.
void draft_statements(Draft& draft, const Precautions& precautions);

} // namespace culimit
