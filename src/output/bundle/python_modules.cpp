#include "output/bundle/python_modules.h"

#include "runner/record/loaded_files.h"
#include "scenario/one_case/call_entry.h"

namespace culimit {
namespace {

// A report may come from anyone.
bool stays_inside(const fs::path& module) {
    return module.is_relative() && std::ranges::count(module, "..") == 0 && module.has_filename();
}

} // namespace

PythonModules python_modules_of(const Result& result, const Report& report,
                                const fs::path& run_folder) {
    if (result.probe != kCallProbe) {
        return {};
    }
    const UserCall call = spec_of(result, report.head)->call.value().fixed;
    if (call.kind != CodeKind::python) {
        return {};
    }
    PythonModules modules;
    std::vector<std::string> missing;
    for (const Result& other : report.cases) {
        for (const LoadedFile& file : other.loaded) {
            if (file.loaded_by != call.path() || !stays_inside(file.module)) {
                continue;
            }
            const fs::path copy = kept_copy_of(file, run_folder);
            if (file.path == call.path()) {
                modules.main_path = file.module;
            } else if (std::error_code ignored;
                       fs::is_regular_file(fs::symlink_status(copy, ignored))) {
                modules.files.push_back({file.module, read_file(copy, kGiB)});
            } else {
                missing.push_back(file.module);
            }
        }
    }
    if (modules.main_path.empty()) {
        missing.push_back(formatted("any that {} imports, since the run did not record them",
                                    call.program->files.front().path));
    } else if (result.seen.outcome == Outcome::crash || result.seen.outcome == Outcome::timeout) {
        missing.emplace_back(
            "any that were first imported in the call itself, since it did not return");
    }
    if (!missing.empty()) {
        modules.gap = formatted("These modules are missing from {}: {}.", kSourceFolder,
                                joined(missing, ", "));
    }
    return modules;
}

} // namespace culimit
