#include "cli/commands.h"
#include "output/formats/report_formats.h"
#include "output/terminal/console.h"
#include "runner/record/saved_run.h"

namespace culimit {

int perform(const ReportArguments& arguments) {
    const Report report = load_report(one_report_named(arguments.run));
    print_text(arguments.format == "junit"  ? report_junit(report)
               : arguments.format == "html" ? report_html(report)
                                            : report_markdown(report));
    return kExitPassed;
}

} // namespace culimit
