#pragma once

#include <string>

namespace culimit {

// The JSON Schema of scenario files, with each probe's parameters from its table.
std::string scenario_schema();

} // namespace culimit
