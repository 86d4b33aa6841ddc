// A case of a report as a scenario of its own, which needs no other file.
#pragma once

#include "probes/job.h"
#include "report/result.h"
#include "report/run_head.h"

namespace culimit {

// As it ran, with the same data. Throws InputError for a case that this culimit cannot plan.
Plan plan_of(const Result& result, const RunHead& head);

// Its parameters, without those that their defaults would give: these then follow the others.
Named<Scalar> essential_params(const Result& result, const DeviceFacts& facts);

std::string one_case_scenario(const Result& result, const DeviceFacts& facts);

// The same case at other values of one parameter, where `ok` is expected.
std::string swept_scenario(const Result& result, const Named<Scalar>& params,
                           const std::string& parameter, const std::vector<i64>& values);

} // namespace culimit
