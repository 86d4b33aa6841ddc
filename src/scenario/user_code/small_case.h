// The small run that a large result of the check `repeats` is held against.
#pragma once

#include "scenario/user_code/short_case.h"

namespace culimit {

// Of the outputs that must be held against one, that with the most rows. Null where there is none.
const UserArgument* output_to_hold(const UserCall& call);

// With about that many rows in that output, and on the start of the same data. None where the
// scenario allows no such call.
std::optional<ShortCase> small_case(const Case& large, u64 rows, const DeviceFacts& facts);

inline SmallRun as_small_run(const ShortCase& small) {
    return {small.made.job.params, small.made.job.call.value(), small.setting};
}

} // namespace culimit
