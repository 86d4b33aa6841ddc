// Keeps a run to one program, by the libraries and modules that its user's code has loaded.
#pragma once

#include "model/result/result.h"
#include "model/user_code/call.h"
#include "support/files.h"

#include <map>
#include <set>

namespace culimit {

class LoadedFiles {
public:
    // Of a result of an earlier part of the run.
    void adopt(const Result& result);

    // Gives those that are new to the run, and keeps a copy of each module in its folder. Throws
    // CannotTest for one that is no longer as an earlier case had it.
    std::vector<LoadedFile> record(const UserCall& call, std::vector<LoadedFile> reported,
                                   const fs::path& run_folder);

private:
    // By the file that loaded it, and its module or else its path.
    std::map<std::pair<std::string, std::string>, std::string> fingerprints_;
    std::set<const Program*> seen_programs_;
};

// In words, each file of those results that has changed since.
std::vector<std::string> changed_files(const std::vector<Result>& results);

fs::path kept_copy_of(const LoadedFile& module, const fs::path& run_folder);

} // namespace culimit
