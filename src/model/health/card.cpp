#include "model/health/card.h"

#include "model/health/rates.h"
#include "model/plan/consensus.h"

namespace culimit {
namespace {

template <class Part> const Part& or_empty(const std::optional<Part>& part) {
    static const Part empty;
    return part ? *part : empty;
}

u64 count_in(const Named<u64>& counts, std::string_view name) {
    const u64* const count = find_named(counts, name);
    return count != nullptr ? *count : 0;
}

bool has_count(const Telemetry& telemetry, std::string_view name) {
    return find_named(telemetry.changes, name) != nullptr;
}

} // namespace

Card::Card(const Report& run, const Standards& standards)
    : report(run), facts(or_empty(run.head.environment.device)), telemetry(or_empty(run.telemetry)),
      board(or_empty(telemetry.board)),
      spec(standards.spec != nullptr ? *standards.spec : or_empty(run.head.spec)),
      baseline(standards.baseline == nullptr && run.head.baseline ? &*run.head.baseline
                                                                  : standards.baseline),
      kind(kind_of_card(facts.name)) {}

bool Card::was_reached() const {
    return report.head.environment.device && facts.kind == DeviceKind::cuda &&
           (report.telemetry || !report.cases.empty() || report.ending.stopped.empty());
}

bool Card::is_slice() const {
    return kind.is_mig_instance || board.mig == true ||
           board.virtualization == Virtualization::vgpu;
}

bool Card::is_capped_below(std::optional<double> limit_w) const {
    return limit_w && telemetry.power_limit_w && *telemetry.power_limit_w < 0.99 * *limit_w;
}

u64 Card::gpus_on_node() const {
    const u64 visible = report.head.environment.visible_gpus.value_or(0);
    // CUDA may show several instances of one card.
    return telemetry.node && is_slice() ? telemetry.node->gpus
                                        : std::max(or_empty(telemetry.node).gpus, visible);
}

u64 Card::devices_on_node() const {
    return std::max(or_empty(telemetry.node).devices,
                    report.head.environment.visible_gpus.value_or(0));
}

u64 Card::rise_of(std::string_view count) const {
    return count_in(telemetry.changes, count);
}

u64 Card::earlier(std::string_view count) const {
    const u64 total = count_in(telemetry.totals, count);
    return total - std::min(total, rise_of(count));
}

bool Card::has_read_ecc() const {
    return has_count(telemetry, kUncorrectedErrors) &&
           !contains(telemetry.unavailable, kEccReading);
}

bool Card::has_read_repairs() const {
    return has_count(telemetry, kUncorrectedPages) ||
           (has_count(telemetry, kUncorrectedRows) &&
            !contains(telemetry.unavailable, kRowsReading));
}

bool is_load(const Result& result) {
    return contains(
        std::to_array<std::string_view>({"memory", "burn", "sm_storage", kConsensusProbe, "link"}),
        result.probe);
}

bool is_sustained_load(const Result& result) {
    return is_load(result) && number_parameter_of(result, "duration") > 0;
}

bool is_peer_copy(const Result& result, const Card& card) {
    const RunHead& head = card.report.head;
    const auto is_to_peer = [](const LinkFigures& link) { return link.direct.has_value(); };
    return result.probe == "link" && word_in(result.params, "to") == "peers" &&
           ((head.options.all_devices && head.environment.visible_gpus > 1U) ||
            std::ranges::any_of(or_empty(result.seen.load).links, is_to_peer));
}

bool joins_gpus(const Result& result) {
    const std::optional<CollectiveFigures>& figures = or_empty(result.seen.load).collective;
    return figures && figures->ranks == figures->gpus && !result.inject && result.expect.empty();
}

bool is_librarys_burn(const Result& result) {
    return result.probe == "burn" && word_in(result.params, "engine") != "own" &&
           word_in(result.seen.details, "engine") != "own";
}

bool tests_the_card(const Result& result) {
    // Without its bounds check, vector_add is wrong on purpose.
    const bool is_own =
        is_load(result) || result.probe == "grid" ||
        (result.probe == "vector_add" && word_in(result.params, "bounds_check") != "false");
    return is_own && !(is_librarys_burn(result) && result.verdict == Verdict::fail);
}

} // namespace culimit
