#include "runner/record/run_folder.h"

#include "model/data/patterns.h"
#include "model/result/report.h"
#include "runner/record/journal.h"
#include "runner/record/saved_run.h"
#include "support/clock.h"

#include <unistd.h>

namespace culimit {
namespace {

bool made_anew(const fs::path& folder) {
    std::error_code error;
    const bool made = fs::create_directories(folder, error);
    if (error == std::errc::no_space_on_device) {
        throw CannotTest(
            formatted("{}: cannot make the folder: {}", folder.string(), error.message()));
    }
    if (error) {
        throw InputError(formatted("{}: cannot make the folder: {}; name another with --out",
                                   folder.string(), error.message()));
    }
    if (access(folder.c_str(), W_OK) != 0) {
        throw InputError(formatted("{}: cannot write in the folder: {}; name another with --out",
                                   folder.string(), system_error_text()));
    }
    return made;
}

} // namespace

std::string folder_label(std::string_view text) {
    std::string label;
    for (const char letter : lowered(text)) {
        if (std::isalnum(static_cast<u8>(letter)) != 0 || (letter == '.' && !label.empty())) {
            label += letter;
        } else if (!label.empty() && label.back() != '-') {
            label += '-';
        }
    }
    return label.ends_with('-') ? label.substr(0, label.size() - 1) : label;
}

std::string code_stem(std::string_view id, std::string_view entry) {
    return formatted("case-{:016x}", derive_salt(0, formatted("{}{}", id, entry)));
}

void save_code(const fs::path& folder, std::string_view stem,
               const Named<std::string_view>& kinds) {
    for (const auto& [kind, code] : kinds) {
        if (!code.empty()) {
            make_folder(folder / kCodeFolder);
            // NVRTC ends its PTX with a NUL.
            replace_file(folder / kCodeFolder / formatted("{}.{}", stem, kind),
                         kind == "ptx" ? code.substr(0, code.find('\0')) : code);
        }
    }
}

std::vector<fs::path> runs_in(const fs::path& folder) {
    const auto can_resume = [](const fs::path& run) {
        std::error_code ignored;
        return fs::exists(run / kJournalFile, ignored) || head_of_unbegun_run(run);
    };
    if (can_resume(folder)) {
        return {folder};
    }
    std::vector<fs::path> runs = glob_in(folder, "*");
    std::erase_if(runs, std::not_fn(can_resume));
    return runs;
}

void require_no_run_in(const fs::path& folder) {
    std::error_code ignored;
    const bool has_journal = fs::exists(folder / kJournalFile, ignored);
    if (has_journal ||
        (fs::exists(folder / kReportFile, ignored) && !head_of_unbegun_run(folder))) {
        throw InputError(formatted("{}: holds an earlier run, which is never overwritten. Name "
                                   "another folder with --out{}",
                                   folder.string(),
                                   has_journal ? ", or finish that run with --resume" : ""));
    }
}

void discard_unbegun_run(const fs::path& folder) {
    if (head_of_unbegun_run(folder)) {
        std::error_code ignored;
        for (const std::string_view file : {kReportFile, kReportPageFile, kLogFile}) {
            fs::remove(folder / file, ignored);
        }
    }
}

void make_folder(const fs::path& folder) {
    made_anew(folder);
}

fs::path make_default_folder(std::string_view device_name) {
    const std::string name =
        formatted("results/{}-{}", utc_now("%Y%m%d-%H%M%S"), folder_label(device_name));
    fs::path folder = name;
    for (int number = 2; !made_anew(folder); ++number) {
        folder = formatted("{}-{}", name, number);
    }
    return folder;
}

} // namespace culimit
