#pragma once

#include "support/files.h"

namespace culimit {

// Prints how the runs of one command differ.
void show_matrix(const std::vector<fs::path>& run_folders);

} // namespace culimit
