// The rates that a card should reach: by its own peaks, its model's figures, and the baseline.
#pragma once

#include "model/health/card.h"
#include "model/health/rate_comparison.h"

namespace culimit {

// Each model was measured on few cards.
inline constexpr double kModelMargin = 0.15;
// No kernel reaches a peak.
inline constexpr double kMemoryPeakMargin = 0.40;
inline constexpr double kF32PeakMargin = 0.70;
inline constexpr double kLinkPeakMargin = 0.60;

// Each has the loads that were right, and large enough to fill the card or the link.
RateComparison against_model(const Card& card);
RateComparison against_memory_peak(const Card& card);
RateComparison against_f32_peak(const Card& card);
RateComparison against_pcie_peak(const Card& card);
RateComparison against_nvlink_peak(const Card& card);

// It has no pairs where there is no baseline, or one of another model.
RateComparison against_baseline(const Card& card);

// The median of the SMs' clock during a case, where there are readings of it.
std::optional<double> sm_mhz_during(const Result& result, const Card& card);

} // namespace culimit
