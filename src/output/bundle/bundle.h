// The files of a bug filing.
#pragma once

#include "model/result/report.h"
#include "support/files.h"

namespace culimit {

struct BundleOptions {
    // With none, each distinct failure.
    std::vector<std::string> cases;
    bool verify = false;
    bool allow_faults = false;
    bool keep_identity = false;
};

struct Bundle {
    Named<std::string> files;
    // For each case, its folder and how its reproducer fared.
    Named<std::string> notes;
    // Whether every reproducer that was tried ended as its case did.
    bool verified = true;
};

// Throws InputError.
Bundle make_bundle(const fs::path& report_file, const BundleOptions& options);

} // namespace culimit
