// Which GPU is to blame where copies between GPUs go wrong.
#pragma once

#include "model/health/peer_record.h"
#include "model/health/rule.h"

#include <map>

namespace culimit {

// From the runs of one node. Gives the signs of each place, which may be one that has no record.
std::map<std::string, Signs> judge_peers(const std::vector<const PeerRecord*>& records);

// From one run alone.
void add_peer_signs(Signs& signs, const Card& card);

RuleSection peer_rules();

} // namespace culimit
