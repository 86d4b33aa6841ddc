// What one GPU's run saw of the other GPUs of its node.
#pragma once

#include "model/health/card.h"

namespace culimit {

// The copies of one case between two GPUs.
struct PeerPath {
    // Such as "cuda:0".
    std::string from;
    std::string to;
    // Why the other GPU could not be reached.
    std::string error;
    bool is_direct = false;
    bool is_wrong = false;
    // 0 where the rate means nothing.
    double gb_per_s = 0;
    double bytes = 0;
};

struct PeerRecord {
    // Empty where the run does not tell.
    std::string place;
    // It could not be opened, or was lost.
    bool is_dead = false;
    bool has_active_nvlinks = false;
    // Its NVLinks reach every other GPU, and each as fast.
    bool is_fully_connected = false;
    // No GPU of the node was hidden from it.
    bool saw_all_gpus = false;
    // Of a case whose copies ended with no word on which peer was at fault.
    std::string failure;
    std::vector<PeerPath> paths;
};

PeerRecord peer_record_of(const Card& card);

} // namespace culimit
