// The points of a case's sweep.
#pragma once

#include "scenario/scope.h"

namespace culimit {

// Without making any. Stops counting past `limit`.
u64 count_points(const CaseSpec& spec, const FactValues* facts, u64 limit);

// The last axis varies fastest.
void for_each_point(const CaseSpec& spec, const FactValues* facts,
                    const std::function<void(const Named<Setting>& point)>& visit);

Setting integer_setting(const Place& place, i64 value);

} // namespace culimit
