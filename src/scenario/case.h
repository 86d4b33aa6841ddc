// Cases: the points of scenarios' sweeps, with every number evaluated for one device.
#pragma once

#include "model/case_id.h"
#include "probes/job.h"
#include "scenario/scenario.h"

namespace culimit {

// Counted before `where` leaves any out.
inline constexpr u64 kMostCases = 1'000'000;

struct SearchRange {
    i64 from;
    i64 to;
    // The swept values, to evaluate the case again inside the range.
    Named<Setting> point;
};

struct Case {
    std::string id;
    std::shared_ptr<const CaseSpec> spec;
    // For a search, the job at its `from`.
    Job job;
    // What its buffers take.
    u64 bytes = 0;
    // Any one of these is right.
    std::vector<Expectation> expect;
    std::optional<SearchRange> search;
    // Its point of the sweep, as the id has it.
    Named<std::string> swept;
    // Of a call of a user's code: the same as it was written, with any searched value.
    Named<Setting> point;
    // Whether or not a run selects them all.
    u64 cases_in_scenario = 1;

    bool expects(Outcome outcome) const;
};

// Both throw InputError. `check_without_device` finds every mistake that needs no device fact,
// and gives the cases that need none.
std::vector<Case> expand(const std::vector<Scenario>& scenarios, const DeviceFacts& facts);
std::vector<Case> check_without_device(const std::vector<Scenario>& scenarios);

// With the mistakes of those that a run had stored.
std::vector<std::string> warnings_of(const std::vector<Scenario>& scenarios);

// A call of a user's code with another value of one name; none where its `where` leaves that out.
// Throws InputError.
std::optional<Case> case_with(const Case& original, const std::string& name, i64 value,
                              const DeviceFacts& facts);

// A searching case at one value of its range.
Case case_at(const Case& searching, i64 value, const DeviceFacts& facts);

} // namespace culimit
