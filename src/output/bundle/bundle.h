// The files of a bug filing.
#pragma once

#include "model/result/report.h"
#include "support/files.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

inline constexpr std::string_view kReturnFile = "CARD.md";

struct BundleOptions {
    // As choose_filings takes them.
    std::vector<std::string> cases;
    // The reports of runs on other versions.
    std::vector<fs::path> other_reports;
    // Whose libraries a reproducer is tried on, where those are not the compiler's own.
    std::optional<Toolkit> toolkit;
    bool verify = false;
    bool allow_faults = false;
    bool keep_identity = false;
};

struct Bundle {
    Named<std::string> files;
    // For each filing, its folder and how its reproducer fared.
    Named<std::string> notes;
    // Whether every reproducer that was tried ended as its case did.
    bool verified = true;
    bool returns_card = false;
};

// Throws InputError.
Bundle make_bundle(const fs::path& report_file, const BundleOptions& options);

} // namespace culimit
