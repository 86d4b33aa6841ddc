// The mistakes in fill and expect formulas that a compiler would take, or would explain badly.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

// Such as i, which no buffer or var can then be called.
bool is_taken_by_formulas(std::string_view name);

// Returns the vars and parameters that they use, each as a bare name. Throws InputError.
std::vector<Setting> check_formulas(const std::vector<ArgumentSpec>& arguments,
                                    const CaseSpec& spec, const Named<Setting>& scenario_vars);

} // namespace culimit
