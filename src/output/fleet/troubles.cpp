#include "output/fleet/troubles.h"

namespace culimit {

std::vector<Trouble> troubles_of(const Fleet& fleet) {
    std::vector<Trouble> all;
    for (const FleetNode& node : fleet.nodes) {
        all.push_back({node.name, nullptr, assess(node.signs)});
        for (const FleetGpu& gpu : node.gpus) {
            all.push_back({node.name, &gpu, gpu.assessment});
        }
    }
    for (const SurveyedRun* const run : fleet.unreadable) {
        if (run->node.empty()) {
            all.push_back(
                {"", nullptr, assess({{Health::untested, run->error, Remedy::run_stress}})});
        }
    }
    std::erase_if(all, [](const Trouble& one) { return one.assessment.health == Health::good; });
    std::stable_sort(all.begin(), all.end(), [](const Trouble& left, const Trouble& right) {
        return left.assessment.health > right.assessment.health;
    });
    return all;
}

} // namespace culimit
