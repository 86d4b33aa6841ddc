// What a hunt around a workload says of the bugs that the workload can meet.
#pragma once

#include "model/result/hunt_record.h"
#include "output/formats/document.h"

namespace culimit {

inline constexpr std::string_view kExposureHeading = "Bugs that this workload can meet";

std::vector<std::string> exposure_lines(const HuntRecord& hunt);
Table exposure_table(const HuntRecord& hunt);

} // namespace culimit
