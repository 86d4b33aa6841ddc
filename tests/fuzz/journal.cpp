// Any journal or report is an InputError, or a run that every command can show.
#include "runner/record/journal.h"
#include "output/bundle/bundle.h"
#include "output/compare/digest.h"
#include "output/formats/report_formats.h"
#include "runner/record/saved_run.h"
#include "tests/temporary_folder.h"

#include <fstream>

using namespace culimit;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string_view text(data, size);
    const TemporaryFolder folder;
    const fs::path report_file = folder.path() / kReportFile;
    // A journal's head is one line.
    std::ofstream(text.starts_with("{\n") ? report_file : folder.path() / kJournalFile) << text;
    try {
        const Report report = load_report(report_file);
        report_junit(report);
        report_markdown(report);
        report_html(report);
        digest_reports({report_file});
        make_bundle(report_file, {});
    } catch (const InputError&) {
        // Refused, as it may be.
    }
    return 0;
}
