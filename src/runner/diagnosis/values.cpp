// What the wrong values themselves tell.
#include "runner/diagnosis/clues.h"

#include <cmath>

namespace culimit {

void look_at_values(const Clues& clues, std::vector<Diagnosis>& found) {
    constexpr double kRoundingErrors = 4;
    const Observation& seen = clues.seen;
    // Only an output has a count of unwritten elements.
    if (seen.unwritten != 0U || seen.samples.empty() || !is_floating(clues.buffer->type)) {
        return;
    }
    const ElementType type = clues.buffer->type;
    bool expects_nan = true;
    bool gives_nan = true;
    bool is_close = true;
    double largest_share = 0;
    for (const Sample& sample : seen.samples) {
        const double expected = value_of(type, std::stoul(sample.expected, nullptr, 16));
        const double actual = value_of(type, std::stoul(sample.actual, nullptr, 16));
        const double share = std::abs((actual - expected) / expected);
        expects_nan &= std::isnan(expected);
        gives_nan &= std::isnan(actual);
        is_close &=
            share <= 2 * kRoundingErrors / static_cast<double>(traits_of(type).largest_whole);
        largest_share = std::max(largest_share, share);
    }
    if (expects_nan && seen.check != CheckKind::repeats) {
        found.push_back(
            {Cause::nan,
             formatted("{} that gives NaN, which only \"equal_nan\": true accepts",
                       seen.check == CheckKind::reference ? "a reference" : "an 'expect'")});
    } else if (gives_nan) {
        found.push_back({Cause::nan, "arithmetic that gives NaN, which no tolerance accepts"});
    } else if (is_close && find_named(seen.details, kWithinRounding) != nullptr) {
        found.push_back({Cause::rounding,
                         formatted("rounding, such as of a fused multiply-add: the samples are off "
                                   "by a share of up to {:.2g}, which an 'rtol' would allow",
                                   largest_share)});
    }
}

} // namespace culimit
