// Holds one GPU's rates and power against figures from elsewhere.
#pragma once

#include "model/health/rule.h"
#include "model/result/baseline.h"

namespace culimit {

struct RatePair {
    Rate own;
    // Each is 0 where there is none.
    double normal = 0;
    double normal_w = 0;
};

struct RateComparison {
    // Such as "the median".
    std::string_view source;
    std::vector<RatePair> pairs;
};

inline constexpr double kPowerMargin = 0.25;

// These two name the load that is furthest outside its margin, and count the rest. They are empty
// where none is.
std::string slowness_in(const RateComparison& comparison, RateKind kind = RateKind::load);
std::string odd_power_in(const RateComparison& comparison);

// For the figures of other GPUs: a baseline's, or a fleet's medians.
const HealthChecks<RateComparison>& checks_against_other_gpus();

} // namespace culimit
