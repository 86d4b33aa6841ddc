// The fixed parts of reproducers.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

// The macros SETUP and TEST.
std::string status_macros();

// allocate<T>(bytes), with the plan's kind of memory and guard.
std::string allocation_helper(const Plan& plan);

// fill(data, count, value) and check(name, data, count, value), where value is a function of the
// index.
std::string checking_helpers(const Plan& plan);

// Embedded kernel files with those that they include, each once.
std::string kernel_sources(const std::vector<std::string>& files);

// The end of a function that has set the int `wrong`.
std::string closing_statements();

// The statement that prints the versions of the GPU, the driver, nvcc and a library, if any.
std::string version_statements(std::string_view library);

} // namespace culimit
