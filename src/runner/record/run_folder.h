// Where runs are kept. An earlier run is never overwritten.
#pragma once

#include "support/files.h"
#include "support/names.h"

namespace culimit {

inline constexpr std::string_view kLogFile = "run.log";
inline constexpr std::string_view kCodeFolder = "code";
inline constexpr std::string_view kBuiltInCode = "kernels";

// The name, without its ending, of the code that a case compiled for itself, or of the user's
// kernel of a sweep.
std::string code_stem(std::string_view id, std::string_view entry = {});
// Each kind, such as "ptx", that is not empty. Throws CannotTest.
void save_code(const fs::path& folder, std::string_view stem, const Named<std::string_view>& kinds);

// Text as part of a folder's name: "NVIDIA H100 PCIe" becomes "nvidia-h100-pcie".
std::string folder_label(std::string_view text);

// Removes the files of a run that stopped before its first case, and no other.
void discard_unbegun_run(const fs::path& folder);

// The runs that can be resumed: the folder itself, or else those in it.
std::vector<fs::path> runs_in(const fs::path& folder);

// These throw InputError.
void require_no_run_in(const fs::path& folder);
void make_folder(const fs::path& folder);
// Makes results/<time>-<device>, with a number added where that is taken.
fs::path make_default_folder(std::string_view device_name);

} // namespace culimit
