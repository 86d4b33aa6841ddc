#include "model/health/peer_record.h"

#include "model/health/rates.h"

namespace culimit {
namespace {

void add_paths(PeerRecord& record, const Result& result, const LoadFigures& load) {
    const bool is_wrong = result.seen.outcome == Outcome::wrong_result;
    std::vector<PeerFigures> peers = load.peers;
    // A report of format 1 may have only the rates, and then any of its peers may be the wrong one.
    for (const LinkFigures& link : load.peers.empty() ? load.links : std::vector<LinkFigures>{}) {
        peers.push_back({link.from, link.to, link.direct, is_wrong ? 1U : 0U});
    }
    for (const PeerFigures& peer : peers) {
        const auto link = std::ranges::find(load.links, peer.to, &LinkFigures::to);
        record.place = peer.from;
        record.paths.push_back(
            {peer.from, peer.to, peer.error, peer.direct == true, peer.wrong_rounds != 0,
             link != load.links.end() && has_sound_rate(result) ? rate_of_link(*link) : 0,
             number_parameter_of(result, "bytes")});
    }
}

} // namespace

PeerRecord peer_record_of(const Card& card) {
    const Environment& environment = card.report.head.environment;
    PeerRecord record{
        .place = environment.device_number ? place_of_gpu(*environment.device_number) : "",
        .is_dead = (!card.was_reached() && card.report.ending.could_not_test) ||
                   card.has_alert(Alert::gpu_lost),
        .has_active_nvlinks = card.active_nvlinks() != 0,
        // Before Ampere, a baseboard could be a mesh in which some pairs have no link.
        .is_fully_connected = card.active_nvlinks() != 0 && card.has_wired_nvlinks() &&
                              architecture_of(card.facts) >= kAmpere,
        .saw_all_gpus = environment.visible_gpus.value_or(0) >= card.gpus_on_node()};
    for (const Result& result : card.report.cases) {
        if (result.inject || !result.expect.empty() || !is_peer_copy(result, card)) {
            continue;
        }
        if (result.seen.load) {
            add_paths(record, result, *result.seen.load);
        }
        if (result.verdict == Verdict::fail && result.seen.outcome != Outcome::ok &&
            std::ranges::none_of(record.paths, &PeerPath::is_wrong)) {
            record.failure = formatted("{} went wrong, at this end or another: {}", result.id,
                                       result.seen.reason);
        }
    }
    return record;
}

} // namespace culimit
