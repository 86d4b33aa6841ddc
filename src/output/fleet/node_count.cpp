// Which GPUs a node has, by its latest run.
#include "output/fleet/fleet.h"

#include <set>

namespace culimit {
namespace {

// The runs of one command start within this time.
constexpr i64 kOneCommandSeconds = 60;

// Of several at one time, the one that saw the fewest. Null where no run saw the whole node.
const SurveyedRun* latest_census(const FleetNode& node) {
    const SurveyedRun* latest = nullptr;
    for (const FleetGpu& gpu : node.gpus) {
        for (const SurveyedRun* const run : gpu.runs) {
            if (run->seen.is_whole_node &&
                (latest == nullptr || std::pair(run->started_s, latest->seen.gpus) >
                                          std::pair(latest->started_s, run->seen.gpus))) {
                latest = run;
            }
        }
    }
    return latest;
}

// Once all the GPUs that the census saw have reported, any other has gone.
void mark_gone_gpus(FleetNode& node, const SurveyedRun& census) {
    const auto is_current = [&](const FleetGpu& gpu) {
        return std::ranges::any_of(gpu.runs, [&](const SurveyedRun* run) {
            return run->started_s > census.started_s - kOneCommandSeconds &&
                   run->seen.gpus <= census.seen.gpus;
        });
    };
    if (std::cmp_greater_equal(std::ranges::count_if(node.gpus, is_current), census.seen.devices)) {
        for (FleetGpu& gpu : node.gpus) {
            gpu.is_gone = !is_current(gpu);
        }
    }
}

} // namespace

void count_gpus(FleetNode& node, u64 unreadable_reports) {
    NodeCount& count = node.count;
    for (const FleetGpu& gpu : node.gpus) {
        for (const SurveyedRun* const run : gpu.runs) {
            count.most_seen = std::max(count.most_seen, run->seen.gpus);
            count.lost = std::max(count.lost, run->seen.lost);
        }
    }
    const SurveyedRun* const census = latest_census(node);
    const bool has_shrunk = census != nullptr && census->seen.gpus < count.most_seen;
    // Runs that each see one GPU, as in containers, say nothing of the others.
    if (census != nullptr && (has_shrunk || census->seen.tests_all)) {
        mark_gone_gpus(node, *census);
    }
    u64 whole_cards = count.reported = unreadable_reports;
    std::set<std::string> sliced_cards;
    for (const FleetGpu& gpu : node.gpus) {
        const SurveyedRun& run = gpu.latest();
        if (gpu.is_gone) {
            continue;
        }
        ++count.reported;
        count.devices = std::max(count.devices, run.seen.devices);
        count.hides_gpus |= run.is_slice || run.seen.is_masked;
        if (run.is_slice) {
            sliced_cards.insert(run.facts.pci_bus_id);
        } else {
            ++whole_cards;
        }
    }
    count.present = has_shrunk ? census->seen.gpus
                               : std::max(count.most_seen, whole_cards + sliced_cards.size());
    count.devices = std::max(count.present, has_shrunk ? census->seen.devices : count.devices);
}

} // namespace culimit
