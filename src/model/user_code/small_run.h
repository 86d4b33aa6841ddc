// The call at about one period's size. The first period of the large result must equal its result,
// since rows that are all wrong in the same way still repeat.
#pragma once

#include "model/user_code/call.h"

namespace culimit {

// Keys of a case's details.
inline constexpr std::string_view kSmallRunRows = "small_run_rows";
inline constexpr std::string_view kDiffersFromSmallRun = "differs_from_small_run";
// Every difference is that small.
inline constexpr std::string_view kWithinRounding = "within_rounding";
inline constexpr std::string_view kWithinLowerPrecision = "within_lower_precision";
// Its periods differ by rounding at small sizes too, so that was allowed.
inline constexpr std::string_view kAllowsRounding = "allows_rounding";
// The name of an output that is NaN throughout.
inline constexpr std::string_view kOnlyNan = "only_nan";

struct SmallRun {
    Named<Scalar> params;
    // Each of its buffers is the start of the large call's.
    UserCall call;
    // Such as "rows = 128".
    std::string setting;

    static void fields(auto& self, auto&& visit) {
        visit("params", self.params);
        visit("call", self.call);
        visit("setting", self.setting);
    }
};

// How a call's outputs with the check `repeats` are held.
struct RepeatControls {
    std::optional<SmallRun> small_run;
    // Why there is none, where there should be.
    std::string lack;
    // Between its own periods. Against the small run, rounding is always allowed.
    bool allows_rounding = false;

    static void fields(auto& self, auto&& visit) {
        visit("small_run", self.small_run);
        visit("lack", self.lack);
        visit("allows_rounding", self.allows_rounding);
    }
};

} // namespace culimit
