// A hunt that is stopped between a failing call and its finding has still found something.
#pragma once

#include "model/result/hunt_record.h"

namespace culimit {

// For a call whose cause was not looked into. It counts with a finding that it seems to belong to.
Finding unexamined_finding(const HuntRecord& hunt, const Result& failure);

// Whether a hunt makes a finding of it.
inline bool needs_finding(const Result& result) {
    return (result.verdict == Verdict::fail || result.verdict == Verdict::known) &&
           result.seen.outcome != Outcome::ok;
}

// Adds one for each routine that has a failure and no finding.
void add_missing_findings(HuntRecord& hunt, const std::vector<Result>& cases);

} // namespace culimit
