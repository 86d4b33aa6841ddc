// The end of a run on all the GPUs of a node.
#pragma once

#include "support/files.h"

namespace culimit {

inline constexpr std::string_view kNodePageFile = "node.html";

// Shows the runs in these folders, and writes their page into the folder that holds them. Gives the
// exit code that stands for theirs and for what the node itself lacks.
int conclude_node(const std::vector<fs::path>& run_folders, int exit_code_of_runs);

} // namespace culimit
