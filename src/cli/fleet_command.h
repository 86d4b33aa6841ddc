// What `run --device all` borrows from `fleet`.
#pragma once

#include "support/files.h"

#include <vector>

namespace culimit {

// Shows these runs of one node as `fleet` does. Gives the exit code for what the node itself lacks.
int show_node(const std::vector<fs::path>& run_folders);

} // namespace culimit
