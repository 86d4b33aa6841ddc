#include "model/health/peer_rules.h"

#include "model/health/rates.h"

namespace culimit {
namespace {

struct PeerNode {
    const std::vector<const PeerRecord*>& records;

    template <class Holds> bool any(Holds holds) const {
        return std::ranges::any_of(
            records, [&](const PeerRecord* record) { return std::invoke(holds, *record); });
    }

    // As far as is known, it has NVLinks up and yet reaches no peer directly.
    bool leaves_nvlinks_unused(const std::string& place) const {
        return !any([&](const PeerRecord& record) {
            return record.place == place &&
                   (!record.has_active_nvlinks || !record.saw_all_gpus ||
                    std::ranges::any_of(record.paths, &PeerPath::is_direct));
        });
    }

    double best_rate(double bytes) const {
        double best = 0;
        for (const PeerRecord* const record : records) {
            for (const PeerPath& path : record->paths) {
                best = std::max(best, path.bytes == bytes ? path.gb_per_s : 0);
            }
        }
        return best;
    }
};

bool is_reached(const PeerPath& path) {
    return path.error.empty();
}

struct PeerTrouble {
    // Any other path says nothing of this trouble, and so clears neither end.
    bool (*could_show)(const PeerPath& path);
    // It follows the words "copies between cuda:0 and cuda:1"; empty where the path is sound.
    std::string (*find)(const PeerPath& path, const PeerNode& node);
    // For a GPU that has it with all of its peers, while other pairs are sound.
    Rule of_one_gpu;
    // For both ends, where no one GPU explains it.
    Rule of_both_ends;
    // Of a run that blames the other end, and is read alone.
    Health of_witness;
};

std::string staged_path(const PeerPath& path, const PeerNode& node) {
    const bool should_be_direct =
        node.any(&PeerRecord::is_fully_connected) ||
        (node.leaves_nvlinks_unused(path.from) && node.leaves_nvlinks_unused(path.to));
    return should_be_direct && !path.is_direct ? "went by way of the host, although NVLinks are up"
                                               : "";
}

std::string slow_path(const PeerPath& path, const PeerNode& node) {
    const double best = node.best_rate(path.bytes);
    return node.any(&PeerRecord::is_fully_connected) &&
                   path.gb_per_s <= (1 - margin_of(RateKind::nvlink_copy)) * best
               ? formatted("ran at {}, and the node's best at {}", rate_text(path.gb_per_s, "GB/s"),
                           rate_text(best, "GB/s"))
               : "";
}

const std::vector<PeerTrouble> kPeerTroubles{
    {is_reached,
     [](const PeerPath& path, const PeerNode& /*node*/) -> std::string {
         return path.is_wrong ? "gave wrong data" : "";
     },
     {"One GPU's copies give wrong data.", Health::bad, Remedy::replace},
     {"Copies give wrong data on every pair, on every pair with peer access, or on some pairs that "
      "no one GPU explains. The likely cause is the IOMMU or ACS.",
      Health::bad, Remedy::check_iommu},
     Health::untested},
    {[](const PeerPath& /*path*/) { return true; },
     [](const PeerPath& path, const PeerNode& /*node*/) {
         return is_reached(path) ? "" : "could not be set up: " + path.error;
     },
     {"No other GPU can set up copies to one GPU.", Health::watch, Remedy::check_node},
     {"Copies cannot be set up on other pairs.", Health::untested, Remedy::check_peers},
     Health::untested},
    {is_reached,
     staged_path,
     {"One GPU's copies go by way of the host, although NVLinks are up.", Health::watch,
      Remedy::check_nvlink},
     {"Copies go by way of the host on other pairs that NVLinks should join.", Health::watch,
      Remedy::check_fabric},
     Health::good},
    {[](const PeerPath& path) { return path.is_direct && path.gb_per_s > 0; },
     slow_path,
     {formatted("On a baseboard that joins all pairs, one GPU's copies are {:.0f}% or more slower "
                "than the node's best.",
                100 * margin_of(RateKind::nvlink_copy)),
      Health::watch, Remedy::check_nvlink},
     {"On such a baseboard, other pairs are as slow.", Health::watch, Remedy::check_nvlink},
     Health::good},
};

const Rule kFailedCopies{"The copies end in a GPU fault, a crash or a time-out.", Health::watch,
                         Remedy::check_peers};
const Rule kCopiesBesideDeadGpu{"The copies end in that way while another GPU of the node is dead.",
                                Health::untested, Remedy::check_peers};

struct PairState {
    std::string trouble;
    bool is_direct = false;
};

// For each place, its peers. Each pair is there from both ends.
using PairStates = std::map<std::string, std::map<std::string, PairState>>;

PairStates pair_states(const PeerTrouble& kind, const PeerNode& node) {
    PairStates states;
    for (const PeerRecord* const record : node.records) {
        for (const PeerPath& path : record->paths) {
            if (!kind.could_show(path)) {
                continue;
            }
            const std::string trouble = kind.find(path, node);
            for (PairState* const state :
                 {&states[path.from][path.to], &states[path.to][path.from]}) {
                state->trouble = state->trouble.empty() ? trouble : state->trouble;
                state->is_direct |= path.is_direct;
            }
        }
    }
    return states;
}

// Those that have the trouble with every peer. There are none where all pairs have it, or just
// those with peer access, since the cause is then what they share.
std::vector<std::string> culprits_in(const PairStates& states) {
    std::vector<std::string> culprits;
    bool follows_peer_access = true;
    for (const auto& [place, peers] : states) {
        bool has_sound_pair = false;
        for (const auto& [peer, state] : peers) {
            has_sound_pair |= state.trouble.empty();
            follows_peer_access &= state.trouble.empty() != state.is_direct;
        }
        if (!has_sound_pair) {
            culprits.push_back(place);
        }
    }
    return follows_peer_access || culprits.size() == states.size() ? std::vector<std::string>{}
                                                                   : culprits;
}

// Calls blame(place, is_culprit, sign) for each place that has the trouble, but not through a
// culprit.
template <class Blame>
void share_blame(const PeerTrouble& kind, const PeerNode& node, Blame blame) {
    const PairStates states = pair_states(kind, node);
    const std::vector<std::string> culprits = culprits_in(states);
    for (const auto& [place, peers] : states) {
        const bool is_culprit = contains(culprits, place);
        std::vector<std::string> others;
        for (const auto& [peer, state] : peers) {
            if (!state.trouble.empty() && (is_culprit || !contains(culprits, peer))) {
                others.push_back(peer);
            }
        }
        if (!others.empty()) {
            blame(place, is_culprit,
                  (is_culprit ? kind.of_one_gpu : kind.of_both_ends)
                      .sign(formatted("copies between {} and {} {}", place, joined(others, ", "),
                                      peers.at(others.front()).trouble)));
        }
    }
}

} // namespace

std::map<std::string, Signs> judge_peers(const std::vector<const PeerRecord*>& records) {
    const PeerNode node{records};
    std::map<std::string, Signs> signs;
    for (const PeerTrouble& kind : kPeerTroubles) {
        share_blame(kind, node, [&](const std::string& place, bool /*is_culprit*/, Sign sign) {
            signs[place].push_back(std::move(sign));
        });
    }
    for (const PeerRecord* const record : records) {
        if (!record->failure.empty()) {
            const bool has_dead_peer = !record->is_dead && node.any(&PeerRecord::is_dead);
            signs[record->place].push_back(
                (has_dead_peer ? kCopiesBesideDeadGpu : kFailedCopies).sign(record->failure));
        }
    }
    return signs;
}

void add_peer_signs(Signs& signs, const Card& card) {
    const PeerRecord record = peer_record_of(card);
    const std::vector<const PeerRecord*> records{&record};
    for (const PeerTrouble& kind : kPeerTroubles) {
        share_blame(kind, {records}, [&](const std::string& place, bool is_culprit, Sign sign) {
            if (place == record.place) {
                signs.push_back(std::move(sign));
            } else if (is_culprit) {
                signs.push_back(
                    {kind.of_witness,
                     formatted("{}. Its other peers were sound, so suspect {}", sign.text, place),
                     kind.of_witness == Health::good ? Remedy::none : Remedy::check_peers});
            }
        });
    }
    if (!record.failure.empty()) {
        signs.push_back(kFailedCopies.sign(record.failure));
    }
}

RuleSection peer_rules() {
    RuleSection section{
        "Copies between GPUs",
        "A GPU is blamed alone if it has the trouble with all of its peers while other pairs are "
        "sound. Otherwise both ends of each troubled pair are blamed. One GPU's own report knows "
        "only its own pairs, so where it suspects a peer it says so, and is `untested` if its "
        "copies were wrong or could not be set up. `fleet` and the end of `run --device all` use "
        "all of a node's reports, and clear such a GPU."};
    for (const PeerTrouble& kind : kPeerTroubles) {
        section.rules.insert(section.rules.end(), {kind.of_one_gpu, kind.of_both_ends});
    }
    section.rules.insert(section.rules.end(), {kFailedCopies, kCopiesBesideDeadGpu});
    return section;
}

} // namespace culimit
