#include "cli/commands.h"
#include "output/fleet/fleet_formats.h"
#include "output/terminal/sections.h"
#include "runner/record/saved_run.h"
#include "scenario/spec_reader.h"

namespace culimit {

namespace {

// Where the page is likely to lie: beside the file that it is printed into, or else here.
fs::path folder_of_output() {
    std::error_code ignored;
    const fs::path file = fs::read_symlink("/proc/self/fd/1", ignored);
    return fs::is_regular_file(file, ignored) ? file.parent_path() : ".";
}

} // namespace

int perform(const FleetArguments& arguments) {
    const std::optional<Baseline> baseline = read_baseline(arguments.baseline);
    const std::optional<Spec> spec = read_spec(arguments.spec);
    const Survey surveyed =
        survey(arguments.folders, {baseline ? &*baseline : nullptr, spec ? &*spec : nullptr});
    const Fleet fleet = judge_fleet(surveyed, arguments.gpus_per_node);
    const std::string& format = arguments.format;
    if (format == "terminal") {
        show_document(fleet_document(fleet, Length::brief), fleet.exit_code());
    } else {
        print_text(format == "json" ? fleet_json(fleet)
                   : format == "html"
                       ? fleet_html(fleet, fleet_document(fleet, Length::page), folder_of_output())
                   : format == "prometheus" ? fleet_prometheus(fleet)
                                            : as_markdown(fleet_document(fleet, Length::full)));
    }
    return fleet.exit_code();
}

} // namespace culimit
