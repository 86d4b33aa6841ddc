// A case of a report as a scenario of its own, which needs nothing but the report.
#pragma once

#include "model/result/result.h"
#include "model/result/run_head.h"
#include "probes/job.h"
#include "scenario/scenario.h"

namespace culimit {

// A routine's parameters as this release has them, which are more than an earlier one's report
// lists. Throws InputError where the routine would refuse them.
Named<Scalar> current_params(const Result& result, const RunHead& head);

class OneCase {
public:
    // Throws InputError for a case that this culimit cannot plan.
    // `path_in_package` is for a Python file.
    OneCase(const Result& result, const RunHead& head, const std::string& path_in_package = {});

    // As it ran, with the same data.
    Plan plan() const { return plan_on_data_of(*this); }
    Plan plan_on_data_of(const OneCase& other) const;
    // Every parameter, with the defaults filled in.
    Named<Scalar> params() const;

    // The whole numbers that it sets. Those that it leaves to defaults or expressions follow them.
    Named<i64> numbers() const;

    // On the same data. `id` is how its description names the case. A `neighbour` runs before it.
    ScenarioSource scenario(std::string_view id, const OneCase* neighbour = nullptr) const;

    // At other values of one number, where `ok` is expected.
    ScenarioSource swept(const std::string& name, const std::vector<i64>& values) const;

private:
    u64 salt() const;

    const Result& result_;
    const RunHead& head_;
    // Of "cases", as JSON.
    std::string entry_;
    std::vector<SourceFile> files_;
    // Of a call of a user's code.
    std::shared_ptr<const CaseSpec> spec_;
};

} // namespace culimit
