// Where runs are kept. An earlier run is never overwritten.
#pragma once

#include "support/files.h"

namespace culimit {

inline constexpr std::string_view kLogFile = "run.log";

// Text as part of a folder's name: "NVIDIA H100 PCIe" becomes "nvidia-h100-pcie".
std::string folder_label(std::string_view text);

// The runs that a folder holds: itself, or those of its folders that have a journal.
std::vector<fs::path> runs_in(const fs::path& folder);

// These throw InputError.
void require_no_run_in(const fs::path& folder);
void make_folder(const fs::path& folder);
// Makes results/<time>-<device>, with a number added where that is taken.
fs::path make_default_folder(std::string_view device_name);

} // namespace culimit
