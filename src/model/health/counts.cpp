#include "model/health/counts.h"

namespace culimit {

CardFinder rose_by(std::vector<Count> counts, u64 least) {
    return [counts = std::move(counts), least](const Card& card) {
        std::vector<std::string> parts;
        for (const Count& count : counts) {
            if (const u64 rise = card.rise_of(count.name); rise >= least) {
                parts.push_back(counted(rise, count.noun) + " during the run");
            }
        }
        return joined(parts, "; ");
    };
}

CardFinder stood_at(std::vector<Count> counts, u64 least) {
    return [counts = std::move(counts), least](const Card& card) {
        std::vector<std::string> parts;
        for (const Count& count : counts) {
            if (const u64 earlier = card.earlier(count.name); earlier >= least) {
                parts.push_back(count.old_text(earlier));
            }
        }
        return joined(parts, "; ");
    };
}

CardFinder stood_below(std::vector<std::pair<Count, u64>> limits) {
    return [limits = std::move(limits)](const Card& card) {
        std::vector<Count> below;
        for (const auto& [count, limit] : limits) {
            if (card.earlier(count.name) < limit) {
                below.push_back(count);
            }
        }
        return stood_at(below, 1)(card);
    };
}

CardFinder raised(Alert alert, std::string text) {
    return [alert, text = std::move(text)](const Card& card) {
        return card.has_alert(alert) ? text : "";
    };
}

} // namespace culimit
