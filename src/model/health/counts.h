// Checks of the card's counters and flags, for the tables of rules.
#pragma once

#include "model/health/card.h"

#include <functional>

namespace culimit {

struct Count {
    // Its key in the telemetry.
    std::string_view name;
    // Singular.
    std::string_view noun;
    std::string_view since = "before the run";

    std::string old_text(u64 count) const {
        return formatted("{} {}", counted(count, noun), since);
    }
};

using CardFinder = std::function<std::string(const Card&)>;

// These two name each count that reached `least`, during the run or before it.
CardFinder rose_by(std::vector<Count> counts, u64 least);
CardFinder stood_at(std::vector<Count> counts, u64 least);

// It names each count that stood above 0 before the run, and below its own limit.
CardFinder stood_below(std::vector<std::pair<Count, u64>> limits);

CardFinder raised(Alert alert, std::string text);

} // namespace culimit
