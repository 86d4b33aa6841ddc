#include "cli/compare_command.h"

#include "cli/commands.h"
#include "output/compare/comparison_text.h"
#include "output/terminal/console.h"
#include "runner/record/saved_run.h"

namespace culimit {
namespace {

constexpr std::size_t kMostTerminalRows = 20;
constexpr std::size_t kMostMarkdownRows = 50;
constexpr std::size_t kMostPageRows = 2000;

void show(const Comparison& comparison) {
    const Document document = comparison_document(comparison, kMostTerminalRows);
    Console console;
    bool is_heading = false;
    for (const std::string& line : as_plain_lines(document)) {
        console.line(std::exchange(is_heading, line.empty()) ? Style::heading : Style::plain, line);
    }
    console.line();
    console.line(comparison.exit_code() == kExitPassed ? Style::good : Style::bad, document.title);
}

} // namespace

void show_matrix(const std::vector<fs::path>& run_folders) {
    std::vector<fs::path> reports(run_folders.size());
    std::transform(run_folders.begin(), run_folders.end(), reports.begin(),
                   [](const fs::path& folder) { return folder / kReportFile; });
    const std::vector<std::vector<RunDigest>> runs{digest_reports(reports)};
    show(compare_runs(runs, {}));
}

int perform(const CompareArguments& arguments) {
    std::vector<fs::path> reports;
    std::vector<std::size_t> counts;
    for (const std::string& run : arguments.runs) {
        const std::vector<fs::path> own = reports_named(run);
        reports.insert(reports.end(), own.begin(), own.end());
        counts.push_back(own.size());
    }
    std::vector<RunDigest> digests = digest_reports(reports);
    std::vector<std::vector<RunDigest>> runs;
    auto next = std::make_move_iterator(digests.begin());
    for (const std::size_t count : counts) {
        runs.emplace_back(next, next + static_cast<i64>(count));
        next += static_cast<i64>(count);
    }
    const Comparison comparison =
        compare_runs(runs, {arguments.allow_missing, arguments.max_slowdown});
    if (arguments.format == "terminal") {
        show(comparison);
    } else {
        print_text(arguments.format == "json" ? comparison_json(comparison)
                   : arguments.format == "html"
                       ? as_html(comparison_document(comparison, kMostPageRows))
                       : as_markdown(comparison_document(comparison, kMostMarkdownRows)));
    }
    return comparison.exit_code();
}

} // namespace culimit
