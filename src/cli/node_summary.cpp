#include "cli/node_summary.h"

#include "output/fleet/fleet_formats.h"
#include "output/terminal/sections.h"

namespace culimit {

int conclude_node(const std::vector<fs::path>& run_folders, int exit_code_of_runs) {
    const Survey surveyed = survey({run_folders.begin(), run_folders.end()}, {});
    const Fleet fleet = judge_fleet(surveyed, std::nullopt);
    const int code = worse_exit_code(
        exit_code_of_runs,
        fleet.nodes.empty() ? kExitCouldNotTest : exit_code_for(fleet.nodes.front().signs));
    show_document(node_document(fleet, Length::brief), worse_exit_code(code, fleet.exit_code()));

    const fs::path page = run_folders.front().parent_path() / kNodePageFile;
    try {
        replace_file(page,
                     fleet_html(fleet, node_document(fleet, Length::page), page.parent_path()));
        Console().line(formatted("Report: {}, which links to each GPU's own", page.string()));
    } catch (const CannotTest& error) {
        // The verdict stands without it.
        complain(error.what());
    }
    return code;
}

} // namespace culimit
