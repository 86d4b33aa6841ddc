// The points of a case's sweep.
#pragma once

#include "scenario/scope.h"

namespace culimit {

// The number of points, found without walking them. Where one range depends on another it is the
// number that the first values lead to. Stops counting past `limit`.
u64 estimate_points(const CaseSpec& spec, const FactValues* facts, u64 limit);

// The last axis varies fastest.
void for_each_point(const CaseSpec& spec, const FactValues* facts,
                    const std::function<void(const Named<Setting>& point)>& visit);

Setting integer_setting(const Place& place, i64 value);

} // namespace culimit
