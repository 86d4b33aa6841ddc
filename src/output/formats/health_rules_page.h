// The tables of the manual's page on health, from the rules themselves.
#pragma once

#include <string>

namespace culimit {

std::string health_rules_markdown();

} // namespace culimit
