// Reads single values and sweep axes. `parameter` is null where the value is a var's.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

Setting make_setting(const Place& place, std::string_view written,
                     const Parameter* parameter = nullptr);
Setting read_setting(const JsonNode& node, const Parameter* parameter = nullptr);

// The whole number that the text spells out, if it is no more than that.
std::optional<i64> plain_integer(const std::string& written);

SweepAxis read_axis(const JsonNode& node, const Parameter* parameter);
SearchSpec read_search(const JsonNode& node, const Probe& probe);

} // namespace culimit
