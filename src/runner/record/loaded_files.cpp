#include "runner/record/loaded_files.h"

#include "runner/record/run_folder.h"

#include <unistd.h>
#include <zlib.h>

namespace culimit {
namespace {

constexpr u64 kLargestReadFile = 64 * kMiB;
constexpr std::string_view kModuleEnding = "module";

// A large library is told by its time, since reading it would take long.
std::string fingerprint_of(const std::string& path) {
    std::error_code error;
    const u64 bytes = fs::file_size(path, error);
    if (error || access(path.c_str(), R_OK) != 0) {
        return "unreadable";
    }
    if (bytes > kLargestReadFile) {
        return formatted("{}-at-{}", bytes,
                         fs::last_write_time(path, error).time_since_epoch().count());
    }
    const std::string content = read_file(path, kLargestReadFile);
    return formatted("{}-{:08x}", bytes,
                     crc32_z(0, reinterpret_cast<const u8*>(content.data()), content.size()));
}

std::pair<std::string, std::string> key_of_file(const LoadedFile& file) {
    return {file.loaded_by, file.module.empty() ? file.path : file.module};
}

// Such as a cubin, or further sources and archives among the options.
std::vector<LoadedFile> files_named_by(const UserCall& call) {
    std::vector<LoadedFile> files;
    for (const std::string& name :
         call.is_binary() ? std::vector{call.file} : call.program->options) {
        if (std::error_code ignored; fs::is_regular_file(fs::path(call.folder) / name, ignored)) {
            files.push_back({fs::path(call.folder) / name});
        }
    }
    return files;
}

} // namespace

void LoadedFiles::adopt(const Result& result) {
    for (const LoadedFile& file : result.loaded) {
        fingerprints_.emplace(key_of_file(file), file.fingerprint);
    }
}

std::vector<LoadedFile> LoadedFiles::record(const UserCall& call, std::vector<LoadedFile> reported,
                                            const fs::path& run_folder) {
    if (seen_programs_.insert(call.program.get()).second) {
        std::ranges::move(files_named_by(call), std::back_inserter(reported));
    }
    std::vector<LoadedFile> added;
    for (LoadedFile& file : reported) {
        file.loaded_by = call.path();
        const bool is_held = call.kind == CodeKind::python && file.path == call.path();
        file.fingerprint = is_held ? "" : fingerprint_of(file.path);
        const auto [known, is_new] = fingerprints_.emplace(key_of_file(file), file.fingerprint);
        if (known->second != file.fingerprint) {
            throw CannotTest(
                formatted("{} is no longer as earlier cases loaded it, and a run tests one program",
                          file.path));
        }
        if (!is_new) {
            continue;
        }
        if (std::error_code ignored; !file.module.empty() && !is_held &&
                                     fs::file_size(file.path, ignored) <= kLargestReadFile) {
            make_folder(run_folder / kCodeFolder);
            replace_file(kept_copy_of(file, run_folder), read_file(file.path, kLargestReadFile));
        }
        added.push_back(std::move(file));
    }
    return added;
}

std::vector<std::string> changed_files(const std::vector<Result>& results) {
    std::vector<std::string> changes;
    for (const Result& result : results) {
        for (const LoadedFile& file : result.loaded) {
            if (!file.fingerprint.empty() && file.fingerprint != fingerprint_of(file.path)) {
                add_missing(changes, {file.path + " has changed"});
            }
        }
    }
    return changes;
}

fs::path kept_copy_of(const LoadedFile& module, const fs::path& run_folder) {
    return run_folder / kCodeFolder /
           formatted("{}.{}", code_stem(module.module, module.fingerprint), kModuleEnding);
}

} // namespace culimit
