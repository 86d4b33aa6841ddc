// What a verdict does not cover. Its own line names these, whatever the verdict is.
#pragma once

#include "model/health/card.h"

#include <map>

namespace culimit {

enum class Uncovered {
    rest_of_card,
    memory,
    sustained_load,
    skipped_loads,
    ecc_errors,
    repairs,
    xids,
    sensors,
    nvlinks,
    peer_copies,
    collectives,
    any_test,
    kernel_log,
};

struct Gap {
    // It follows the words "not covered:".
    std::string text;
    // How much of the part it is.
    double share = 1;
};

using Gaps = std::map<Uncovered, Gap>;

Gaps gaps_of(const Card& card);
// Of a verdict by its records alone.
Gaps recorded_gaps_of(const Card& card);

// Leaves in `gaps` what another run of the same GPU did not cover either.
void keep_common_gaps(Gaps& gaps, const Gaps& other);

} // namespace culimit
