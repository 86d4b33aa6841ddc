#include "cli/fleet_command.h"

#include "cli/commands.h"
#include "output/fleet/fleet_formats.h"
#include "output/terminal/sections.h"
#include "runner/record/saved_run.h"

namespace culimit {

int show_node(const std::vector<fs::path>& run_folders) {
    const Survey surveyed = survey({run_folders.begin(), run_folders.end()}, nullptr);
    const Fleet fleet = judge_fleet(surveyed, std::nullopt);
    show_document(fleet_document(fleet, Length::brief), fleet.exit_code());
    return fleet.nodes.empty() ? kExitCouldNotTest : exit_code_for(fleet.nodes.front().signs);
}

int perform(const FleetArguments& arguments) {
    const std::optional<Baseline> baseline = read_baseline(arguments.baseline);
    const Survey surveyed = survey(arguments.folders, baseline ? &*baseline : nullptr);
    const Fleet fleet = judge_fleet(surveyed, arguments.gpus_per_node);
    const std::string& format = arguments.format;
    if (format == "terminal") {
        show_document(fleet_document(fleet, Length::brief), fleet.exit_code());
    } else {
        print_text(format == "json"         ? fleet_json(fleet)
                   : format == "html"       ? fleet_html(fleet)
                   : format == "prometheus" ? fleet_prometheus(fleet)
                                            : as_markdown(fleet_document(fleet, Length::full)));
    }
    return fleet.exit_code();
}

} // namespace culimit
