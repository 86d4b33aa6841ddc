// The control of the check `repeats`: the same call, only a few periods long.
#pragma once

#include "scenario/case.h"

namespace culimit {

struct ShortCase {
    Case made;
    // Such as "rows = 512".
    std::string setting;
    u64 rows;
};

// As the scenario has it, for one of the case's own buffers.
const Setting& first_axis_of(const Case& calling, const UserArgument& buffer);

// With about that many rows in that buffer. None where the scenario's numbers do not allow it.
std::optional<ShortCase> short_case(const Case& original, std::string_view buffer, u64 rows,
                                    const DeviceFacts& facts);

} // namespace culimit
