// Words an operator's failure as a finding.
#pragma once

#include "model/result/hunt_record.h"
#include "runner/hunt/operators/failing_size.h"

namespace culimit {

// With only what its failures share: the operator, its pass and the kind of failure.
Finding operator_finding(const Result& failure);
Finding operator_finding(const FailingSize& found);

// What the case enlarges, such as "a long N".
std::string aim_of(const TestOperator& test);

} // namespace culimit
