// The values that options take, from their text. Each throws ValueError.
#pragma once

#include "support/integers.h"

#include <functional>
#include <string>

namespace culimit {

// Gives a parser of expressions such as "4GiB".
std::function<u64(const std::string&)> whole_number(i64 least);

std::string parse_device(const std::string& text);
std::string parse_node(const std::string& text);

// A share: "10%" and "10" are 0.1, and so is "1.1x".
double parse_slowdown(const std::string& text);

// Such as "85" or "85C".
u64 parse_celsius(const std::string& text);

} // namespace culimit
