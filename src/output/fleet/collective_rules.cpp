// Which node is to blame where a collective is wrong, slow or does not finish.
#include "model/health/rates.h"
#include "output/fleet/fleet.h"

#include <set>

namespace culimit {
namespace {

constexpr double kCollectiveMargin = 0.25;

const Rule kWrongCollectiveRule{
    "A collective gives wrong results among the node's own GPUs, or in every pair that it is in.",
    Health::bad, Remedy::isolate_nccl};
const Rule kUnfinishedCollectiveRule{
    "A collective crashes, hangs or gets an error from NCCL, and the node is alone in it, has the "
    "rank that died or lagged, or is in no sound pair.",
    Health::watch, Remedy::isolate_nccl};
const Rule kUnattendedCollectiveRule{
    "One of its runs never comes to a collective, or is stopped or killed during it.",
    Health::untested, Remedy::check_node};
const Rule kSlowCollectiveRule{
    formatted("A collective's bus bandwidth is {:.0f}% or more under the upper quartile of like "
              "nodes or pairs, and the node is in no sound pair.",
              100 * kCollectiveMargin),
    Health::watch, Remedy::check_network};
const Rule kUnplacedCollectiveRule{
    "Nodes have such trouble together, and each is sound in another pair. Or a collective across "
    "nodes is wrong, and no one node explains it.",
    Health::watch, Remedy::check_network};

// One case, on one set of nodes.
struct Group {
    const CollectiveRecord* case_record = nullptr;
    std::vector<std::string> nodes;
    std::string model;
    // Of its slowest GPU; 0 where there is none.
    double bus_gb_per_s = 0;
    // As rules give them, with no node named yet.
    std::optional<Sign> trouble;
    std::vector<std::string> suspects;

    bool is_wrong() const { return trouble && trouble->health == Health::bad; }
    auto likeness() const {
        return std::tie(case_record->id, case_record->figures.ranks, case_record->bytes, model);
    }
    std::string title() const {
        constexpr std::size_t kMostListed = 4;
        return nodes.size() == 1
                   ? case_record->id
                   : formatted("{} on {}", case_record->id,
                               nodes.size() > kMostListed ? counted(nodes.size(), "node")
                                                          : joined(nodes, " and "));
    }
};

void add_record(Group& group, const CollectiveRecord& record, const SurveyedRun& run) {
    if (!record.failure.empty()) {
        const bool is_wrong =
            record.outcome == Outcome::wrong_result || record.outcome == Outcome::out_of_bounds;
        const Sign sign =
            is_wrong ? kWrongCollectiveRule.sign(formatted("{} gave wrong results on {}: {}",
                                                           group.title(), short_uuid(run.uuid),
                                                           record.failure))
                     : (record.outcome == Outcome::not_run ? kUnattendedCollectiveRule
                                                           : kUnfinishedCollectiveRule)
                           .sign(formatted("{} did not finish: {}", group.title(), record.failure));
        group.trouble =
            group.trouble && group.trouble->health >= sign.health ? group.trouble : sign;
    }
    add_missing(group.suspects, record.figures.suspects);
    if (const double rate = record.sound_bus_gb_per_s; rate > 0) {
        group.bus_gb_per_s = group.bus_gb_per_s > 0 ? std::min(group.bus_gb_per_s, rate) : rate;
    }
}

std::vector<Group> groups_in(const Fleet& fleet) {
    std::map<std::pair<std::string, std::vector<std::string>>, Group> found;
    for (const FleetGpu* const gpu : fleet.gpus()) {
        for (const SurveyedRun* const run : gpu->runs) {
            for (const CollectiveRecord& record : run->collectives) {
                const std::vector<std::string>& listed = record.figures.nodes;
                const std::vector<std::string> nodes =
                    listed.empty() ? std::vector{run->node} : listed;
                add_record(
                    found.try_emplace({record.id, nodes}, Group{&record, nodes, run->facts.name})
                        .first->second,
                    record, *run);
            }
        }
    }
    std::vector<Group> groups;
    groups.reserve(found.size());
    for (auto& [key, group] : found) {
        groups.push_back(std::move(group));
    }
    return groups;
}

// One slow node of four slows half of the pairs, so the median would not do.
void mark_slow(std::vector<Group>& groups) {
    std::map<decltype(groups.front().likeness()), std::vector<double>> rates;
    for (const Group& group : groups) {
        if (group.bus_gb_per_s > 0) {
            rates[group.likeness()].push_back(group.bus_gb_per_s);
        }
    }
    for (auto& [likeness, values] : rates) {
        std::ranges::sort(values);
    }
    for (Group& group : groups) {
        if (group.bus_gb_per_s == 0 || group.trouble) {
            continue;
        }
        const std::vector<double>& values = rates.at(group.likeness());
        if (const double usual = values[values.size() * 3 / 4];
            group.bus_gb_per_s <= (1 - kCollectiveMargin) * usual) {
            group.trouble = kSlowCollectiveRule.sign(
                formatted("{} had a bus bandwidth of {}, where others have {}", group.title(),
                          rate_text(group.bus_gb_per_s, "GB/s"), rate_text(usual, "GB/s")));
        }
    }
}

// The nodes of the pairs in which every case was right and fast.
std::set<std::string> nodes_of_sound_pairs(const std::vector<Group>& groups) {
    std::map<std::vector<std::string>, bool> has_trouble;
    for (const Group& group : groups) {
        has_trouble[group.nodes] |= group.trouble.has_value();
    }
    std::set<std::string> cleared;
    for (const auto& [nodes, is_troubled] : has_trouble) {
        if (nodes.size() == 2 && !is_troubled) {
            cleared.insert(nodes.begin(), nodes.end());
        }
    }
    return cleared;
}

bool has_only_failed_collectives(const SurveyedRun* run) {
    return !run->collectives.empty() && run->cases.pass == 0;
}

} // namespace

void judge_collectives(Fleet& fleet) {
    std::vector<Group> groups = groups_in(fleet);
    mark_slow(groups);
    const std::set<std::string> cleared = nodes_of_sound_pairs(groups);
    std::map<std::string, Signs> signs;
    for (const Group& group : groups) {
        if (!group.trouble) {
            continue;
        }
        std::vector<std::string> blamed = group.suspects.empty() ? group.nodes : group.suspects;
        std::erase_if(blamed, [&](const std::string& node) {
            return group.nodes.size() > 1 && group.suspects.empty() && cleared.contains(node);
        });
        const bool is_placed = group.is_wrong() ? blamed.size() == 1 : !blamed.empty();
        for (const std::string& node : blamed.empty() ? group.nodes : blamed) {
            signs[node].push_back(is_placed ? *group.trouble
                                            : kUnplacedCollectiveRule.sign(group.trouble->text));
        }
    }
    for (FleetNode& node : fleet.nodes) {
        add_missing(node.signs, signs[node.name]);
        for (FleetGpu& gpu : node.gpus) {
            if (std::ranges::all_of(gpu.runs, has_only_failed_collectives)) {
                gpu.signs.push_back(
                    {Health::untested, "no case gave a right result", Remedy::run_stress});
            }
        }
    }
}

RuleSection collective_rules() {
    return {"Collectives",
            "A collective needs all of its GPUs, so its failure is laid "
            "on a node and on no one GPU. A pair of nodes is *sound* if all its collectives were "
            "right and none was slow. Ranks that share a GPU test only NCCL, and do not count.",
            {kWrongCollectiveRule, kUnfinishedCollectiveRule, kUnattendedCollectiveRule,
             kSlowCollectiveRule, kUnplacedCollectiveRule}};
}

} // namespace culimit
