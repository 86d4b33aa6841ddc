#include "cli/case_choice.h"
#include "cli/commands.h"
#include "output/bundle/bundle.h"
#include "output/bundle/zip_file.h"
#include "output/terminal/console.h"
#include "runner/record/saved_run.h"

namespace culimit {

int perform(const BundleArguments& arguments) {
    const fs::path report = one_report_named(arguments.run);
    const fs::path out =
        arguments.out.empty() ? report.parent_path() / "bundle.zip" : fs::path(arguments.out);
    require_new_file(out);
    BundleOptions options{.cases = arguments.cases,
                          .toolkit = named_toolkit(arguments.toolkit),
                          .verify = arguments.verify,
                          .allow_faults = arguments.allow_faults,
                          .keep_identity = arguments.keep_identity};
    for (const std::string& run : arguments.other_runs) {
        add_missing(options.other_reports, reports_named(run));
    }
    const Bundle bundle = make_bundle(report, options);
    write_zip(out, bundle.files);
    Console console;
    for (const auto& [folder, note] : bundle.notes) {
        console.line(Style::heading, folder, ": " + note);
    }
    if (bundle.returns_card) {
        console.line(Style::notice, kReturnFile,
                     ": for the card's vendor. This bundle holds the card's identity: its serial "
                     "number and UUID.");
    }
    console.line(formatted(
        "Bundle: {}.{}", out.string(),
        bundle.notes.empty()
            ? ""
            : " For each bug, paste its folder's ISSUE.md, and attach that folder's files."));
    return bundle.verified ? kExitPassed : kExitCouldNotTest;
}

} // namespace culimit
