// A test of an operator as a job, and back.
#pragma once

#include "probes/job.h"

namespace culimit {

Job job_of(const TestOperator& test);
// Throws ValueError.
TestOperator operator_test_of(const Named<Scalar>& params);

} // namespace culimit
