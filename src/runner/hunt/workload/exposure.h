// Which bugs a hunt around a workload has met, and at which sizes of its calls.
#pragma once

#include "model/result/hunt_record.h"
#include "scenario/known/known_faults.h"

namespace culimit {

// Keys of a case's details: the id of the workload's call, and the size of it that was changed.
inline constexpr std::string_view kAroundDetail = "around";
inline constexpr std::string_view kVariedDetail = "varied";

std::vector<Exposure> exposures_of(const HuntRecord& hunt, const std::vector<Result>& cases,
                                   const KnownFaults& known);

} // namespace culimit
