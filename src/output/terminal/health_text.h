// A GPU's health, in words.
#pragma once

#include "model/health/health.h"
#include "output/terminal/console.h"

namespace culimit {

// Such as "; not covered: ECC errors", to end a verdict's line; empty where all is covered.
std::string coverage_remark(const std::vector<std::string>& not_covered);
// The verdict, and what it does not cover.
std::string verdict_text(const Assessment& assessment);

// Its reasons, what to do next, and its notes.
std::vector<std::string> health_lines(const Assessment& assessment);

Style style_of(Health health);

// Nothing for the host device.
void show_health(Console& console, const Report& report);

} // namespace culimit
