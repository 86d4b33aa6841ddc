// Loads the files of operators that a run or a hunt names, so that its head has their frameworks.
#pragma once

#include "cli/run_request.h"
#include "runner/supervisor.h"

namespace culimit {

// Gives those of a hunt, with the operators that its filter chooses. Throws CannotTest and
// InputError.
std::vector<OperatorFile> load_operator_files(const std::vector<Scenario>& scenarios, RunHead& head,
                                              Supervisor& supervisor);

} // namespace culimit
