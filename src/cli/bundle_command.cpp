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
    const Bundle bundle = make_bundle(report, {arguments.cases, arguments.verify,
                                               arguments.allow_faults, arguments.keep_identity});
    write_zip(out, bundle.files);
    Console console;
    for (const auto& [folder, note] : bundle.notes) {
        console.line(Style::heading, folder, ": " + note);
    }
    console.line(formatted("Bundle: {}. Paste its ISSUE.md, and attach the file.", out.string()));
    return bundle.verified ? kExitPassed : kExitCouldNotTest;
}

} // namespace culimit
