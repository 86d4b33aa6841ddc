#include "model/health/rate_comparison.h"

#include "model/health/rates.h"

#include <cmath>
#include <set>

namespace culimit {
namespace {

// `excess` is how far a pair is outside its margin, and is negative within it.
template <class Excess, class Describe>
std::string worst_in(const RateComparison& comparison, Excess excess, Describe describe) {
    // Reports round their figures.
    constexpr double kRounding = 1e-5;
    const RatePair* worst = nullptr;
    std::set<std::string_view> loads;
    for (const RatePair& pair : comparison.pairs) {
        if (excess(pair) >= -kRounding) {
            loads.insert(pair.own.load);
            worst = worst == nullptr || excess(pair) > excess(*worst) ? &pair : worst;
        }
    }
    return worst == nullptr ? ""
           : loads.size() == 1
               ? describe(*worst)
               : formatted("{}, the worst of {} such loads", describe(*worst), loads.size());
}

double shortfall_of(const RatePair& pair) {
    return pair.normal > 0 ? 1 - pair.own.value / pair.normal : 0;
}

double extra_power_of(const RatePair& pair) {
    return pair.normal_w > 0 ? pair.own.power_w.value_or(pair.normal_w) / pair.normal_w - 1 : 0;
}

HealthCheck<RateComparison> slow(RateKind kind, std::string_view what, Remedy remedy) {
    return {{formatted("{} {:.0f}% or more slower than the baseline's, or in `fleet` the median.",
                       what, 100 * margin_of(kind)),
             Health::watch, remedy},
            [kind](const RateComparison& comparison) { return slowness_in(comparison, kind); }};
}

} // namespace

std::string slowness_in(const RateComparison& comparison, RateKind kind) {
    return worst_in(
        comparison,
        [kind](const RatePair& pair) {
            return pair.own.kind == kind ? shortfall_of(pair) - pair.own.margin : -1;
        },
        [&](const RatePair& pair) {
            const Rate& rate = pair.own;
            return formatted("{} ran at {}, {:.0f}% under {} of {} (the margin is {:.0f}%)",
                             rate.load, rate_text(rate.value, rate.unit), 100 * shortfall_of(pair),
                             comparison.source, rate_text(pair.normal, rate.unit),
                             100 * rate.margin);
        });
}

std::string odd_power_in(const RateComparison& comparison) {
    return worst_in(
        comparison,
        [](const RatePair& pair) { return std::abs(extra_power_of(pair)) - kPowerMargin; },
        [&](const RatePair& pair) {
            const double extra = extra_power_of(pair);
            return formatted("{} drew {}, {:.0f}% {} {} of {} (the margin is {:.0f}%)",
                             pair.own.load, rate_text(pair.own.power_w.value_or(0), "W"),
                             100 * std::abs(extra), extra > 0 ? "over" : "under", comparison.source,
                             rate_text(pair.normal_w, "W"), 100 * kPowerMargin);
        });
}

const HealthChecks<RateComparison>& checks_against_other_gpus() {
    static const HealthChecks<RateComparison> checks{
        slow(RateKind::load, "A load is", Remedy::check_sharing),
        slow(RateKind::host_copy, "Copies to or from the host are", Remedy::check_slot),
        slow(RateKind::nvlink_copy, "Copies to the fastest peer by NVLink are",
             Remedy::check_nvlink),
        slow(RateKind::pcie_peer_copy, "Copies to the fastest peer by PCIe are",
             Remedy::check_slot),
        {{formatted("The mean power of a steady load is {:.0f}% or more from the baseline's, or in "
                    "`fleet` the median.",
                    100 * kPowerMargin),
          Health::watch, Remedy::check_power},
         odd_power_in}};
    return checks;
}

} // namespace culimit
