#include "model/health/gaps.h"

namespace culimit {
namespace {

// The driver and a display keep some of any card's memory.
constexpr double kWholeMemory = 0.9;

// It never rounds a part that was tested to nothing.
Gap memory_gap(double tested) {
    constexpr double kMostShown = 99.9;
    return {tested > 0
                ? formatted("{:.3g}% of the memory", std::min(kMostShown, 100 * (1 - tested)))
                : "a test of the memory",
            1 - tested};
}

} // namespace

Gaps gaps_of(const Card& card) {
    if (!card.was_reached()) {
        return {};
    }
    double tested_memory = 0;
    double longest_s = 0;
    u64 skipped_loads = 0;
    bool has_copied_to_peers = false;
    for (const Result& result : card.report.cases) {
        if (const std::optional<LoadFigures>& load = result.seen.load) {
            tested_memory = std::max(tested_memory, load->share_of_memory.value_or(0));
            longest_s = std::max(longest_s, load->seconds);
            has_copied_to_peers |= is_peer_copy(result, card);
        }
        skipped_loads +=
            is_sustained_load(result) && result.skip && result.applies != false ? 1 : 0;
    }
    Gaps gaps;
    const auto add = [&](Uncovered part, bool is_uncovered, Gap gap) {
        if (is_uncovered) {
            gaps.emplace(part, std::move(gap));
        }
    };
    const Telemetry& telemetry = card.telemetry;
    const bool has_peers = card.gpus_on_node() > 1;
    const bool lacks_readings = telemetry.points.empty() || !telemetry.error.empty();
    add(Uncovered::rest_of_card, card.is_slice(), {"the rest of the card"});
    add(Uncovered::memory, tested_memory < kWholeMemory, memory_gap(tested_memory));
    add(Uncovered::sustained_load, longest_s < 1, {"sustained load"});
    add(Uncovered::skipped_loads, skipped_loads != 0, {counted(skipped_loads, "skipped load")});
    add(Uncovered::ecc_errors, lacks_readings || !card.has_read_ecc(), {"ECC errors"});
    add(Uncovered::repairs, card.facts.ecc == true && (lacks_readings || !card.has_read_repairs()),
        {architecture_of(card.facts) >= kAmpere ? "remapped rows" : "retired pages"});
    add(Uncovered::xids, lacks_readings || contains(telemetry.unavailable, kXidReading), {"Xids"});
    add(Uncovered::sensors, lacks_readings, {"heat and throttling"});
    add(Uncovered::nvlinks,
        card.has_wired_nvlinks() && !telemetry.nvlinks && (has_peers || card.is_slice()),
        {"NVLinks"});
    add(Uncovered::peer_copies, has_peers && !has_copied_to_peers, {"copies between GPUs"});
    add(Uncovered::collectives, has_peers && std::ranges::none_of(card.report.cases, joins_gpus),
        {"collectives"});
    return gaps;
}

Gaps recorded_gaps_of(const Card& card) {
    Gaps gaps = gaps_of(card);
    for (const Uncovered tested : {Uncovered::memory, Uncovered::sustained_load, Uncovered::xids,
                                   Uncovered::peer_copies, Uncovered::collectives}) {
        gaps.erase(tested);
    }
    gaps.emplace(Uncovered::any_test, Gap{"any test"});
    if (contains(card.telemetry.unavailable, kKernelLogReading)) {
        gaps.emplace(Uncovered::kernel_log, Gap{"the kernel log"});
    }
    return gaps;
}

void keep_common_gaps(Gaps& gaps, const Gaps& other) {
    std::erase_if(gaps, [&](const auto& entry) { return !other.contains(entry.first); });
    for (auto& [part, gap] : gaps) {
        if (other.at(part).share < gap.share) {
            gap = other.at(part);
        }
    }
}

} // namespace culimit
