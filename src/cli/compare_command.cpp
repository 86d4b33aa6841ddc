#include "cli/compare_command.h"

#include "cli/commands.h"
#include "output/compare/comparison_junit.h"
#include "output/compare/comparison_text.h"
#include "output/terminal/sections.h"
#include "runner/record/saved_run.h"

#include <functional>

namespace culimit {
namespace {

constexpr std::size_t kMostTerminalRows = 20;
constexpr std::size_t kMostMarkdownRows = 50;
constexpr std::size_t kMostPageRows = 2000;

void print_as(const std::string& format, const Document& document, int exit_code) {
    if (format == "terminal") {
        show_document(document, exit_code);
    } else {
        print_text(format == "html" ? as_html(document) : as_markdown(document));
    }
}

int show_faults(const std::vector<RunDigest>& digests, const CompareArguments& arguments) {
    std::vector<const RunDigest*> runs = pointers_to(digests);
    std::erase_if(runs, std::mem_fn(&RunDigest::is_empty));
    if (arguments.runs.size() == 1) {
        sort_by_version(runs);
    }
    const FaultHistory history = fault_history(runs);
    const int exit_code = history.regressions() != 0 ? kExitFailed
                          : !history.gaps().empty()  ? kExitCouldNotTest
                                                     : kExitPassed;
    if (arguments.format == "json") {
        print_text(fault_json(history));
    } else if (arguments.format == "junit") {
        print_text(fault_junit(history));
    } else {
        print_as(arguments.format, fault_document(history), exit_code);
    }
    return exit_code;
}

} // namespace

void show_matrix(const std::vector<fs::path>& run_folders) {
    std::vector<fs::path> reports(run_folders.size());
    std::transform(run_folders.begin(), run_folders.end(), reports.begin(),
                   [](const fs::path& folder) { return folder / kReportFile; });
    const std::vector<std::vector<RunDigest>> runs{digest_reports(reports)};
    const Comparison comparison = compare_runs(runs, {});
    show_document(comparison_document(comparison, kMostTerminalRows), comparison.exit_code());
}

int perform(const CompareArguments& arguments) {
    if (arguments.only_faults && arguments.max_slowdown) {
        throw InputError("--faults compares no times; leave out either it or --max-slowdown");
    }
    std::vector<fs::path> reports;
    std::vector<std::size_t> counts;
    for (const std::string& run : arguments.runs) {
        const std::vector<fs::path> own = reports_named(run);
        reports.insert(reports.end(), own.begin(), own.end());
        counts.push_back(own.size());
    }
    std::vector<RunDigest> digests = digest_reports(reports);
    if (arguments.only_faults) {
        return show_faults(digests, arguments);
    }
    std::vector<std::vector<RunDigest>> runs;
    auto next = std::make_move_iterator(digests.begin());
    for (const std::size_t count : counts) {
        runs.emplace_back(next, next + static_cast<i64>(count));
        next += static_cast<i64>(count);
    }
    const Comparison comparison =
        compare_runs(runs, {arguments.allow_missing, arguments.max_slowdown});
    if (arguments.format == "json") {
        print_text(comparison_json(comparison));
    } else if (arguments.format == "junit") {
        print_text(comparison_junit(comparison));
    } else {
        const std::size_t most_rows = arguments.format == "terminal" ? kMostTerminalRows
                                      : arguments.format == "html"   ? kMostPageRows
                                                                     : kMostMarkdownRows;
        print_as(arguments.format, comparison_document(comparison, most_rows),
                 comparison.exit_code());
    }
    return comparison.exit_code();
}

} // namespace culimit
