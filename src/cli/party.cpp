#include "cli/party.h"

#include "cli/case_choice.h"
#include "output/fleet/survey.h"
#include "runner/record/host_description.h"
#include "runner/record/run_folder.h"

#include <set>

namespace culimit {
namespace {

u64 own_place_among_nodes(const RunArguments& arguments) {
    const std::string own = arguments.node.value_or(describe_host().name);
    const auto found = std::ranges::find(arguments.nodes, own);
    if (found == arguments.nodes.end()) {
        throw InputError(formatted("--nodes: this node, '{}', is not among them; add it, or give "
                                   "its name in the list with --node",
                                   own));
    }
    return static_cast<u64>(found - arguments.nodes.begin());
}

} // namespace

void check_nodes(const RunArguments& arguments) {
    if (arguments.nodes.empty()) {
        return;
    }
    std::set<std::string_view> seen;
    for (const std::string& node : arguments.nodes) {
        if (!seen.insert(node).second) {
            throw InputError(formatted("--nodes: '{}' is named twice", node));
        }
    }
    if (!glob_in(arguments.meet, formatted("{}-*.vitals", own_place_among_nodes(arguments)))
             .empty()) {
        throw InputError(formatted("--meet {}: this node has met others there before; name a new "
                                   "folder, the same on every node",
                                   arguments.meet));
    }
}

NodeParty::NodeParty(const RunArguments& arguments, const RunRequest& first,
                     std::vector<std::string> gpus) {
    if (gpus.size() * std::max<std::size_t>(arguments.nodes.size(), 1) < 2 ||
        !uses_probe(first.scenarios, kCollectiveProbe)) {
        return;
    }
    for (std::string& gpu : gpus) {
        // A node with no usable GPU is known by its own name.
        gpu = gpu == kAllDevices                                ? ""
              : std::isdigit(static_cast<u8>(gpu.front())) != 0 ? formatted("GPU {}", gpu)
                                                                : short_uuid(gpu);
    }
    if (arguments.nodes.empty()) {
        make_folder(first.folder.parent_path());
        party_ = {own_folder_.emplace(first.folder.parent_path() / ".meeting").path(),
                  {""},
                  std::move(gpus)};
    } else {
        make_folder(arguments.meet);
        party_ = {
            arguments.meet, arguments.nodes, std::move(gpus), {own_place_among_nodes(arguments)}};
    }
    party_->folder = fs::absolute(party_->folder);
}

std::optional<Party> NodeParty::of_gpu(u64 gpu) const {
    std::optional<Party> party = party_;
    if (party) {
        party->self.gpu = gpu;
    }
    return party;
}

} // namespace culimit
