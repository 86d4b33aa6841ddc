// A case of a user's code, written out again from the scenario that its run holds. The report's
// values are not enough, since its arguments are expressions of them.
#pragma once

#include "model/result/result.h"
#include "model/result/run_head.h"
#include "scenario/scenario.h"
#include "support/json.h"

namespace culimit {

// As JSON that reads the same.
Json as_written(const JsonNode& node);

// Throws InputError where the run's scenarios have no such case.
std::shared_ptr<const CaseSpec> spec_of(const Result& result, const RunHead& head);

// Its "vars" and "params", with what was swept or searched fixed at `values`. Its code is to lie at
// `main_file`.
Json call_entry(const CaseSpec& spec, const Named<Scalar>& values, const std::string& main_file);

} // namespace culimit
