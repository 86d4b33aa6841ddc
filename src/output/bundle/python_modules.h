// The user's own modules that a case in Python imported.
#pragma once

#include "model/result/report.h"
#include "support/files.h"

namespace culimit {

struct PythonModules {
    // Of the file that the case names, inside any package. Empty where that is not known.
    std::string main_path;
    // By their paths from the bundle's folder of sources.
    std::vector<SourceFile> files;
    // Says which are missing; empty where none is.
    std::string gap;
};

// All empty for a case of another kind.
PythonModules python_modules_of(const Result& result, const Report& report,
                                const fs::path& run_folder);

} // namespace culimit
