// A known fault's conditions: expressions of a case's parameters, device facts, measures of its
// operands, and seen.NAME.
#pragma once

#include "model/result/observation.h"
#include "probes/probe.h"
#include "scenario/expression/expression.h"

namespace culimit {

// Throws ValueError for a name or a quoted word that the probe does not have.
void check_condition(const Expression& condition, const Probe& probe, bool sees_result);

// A condition that needs a value which is absent, or that cannot be worked out, does not hold.
// Without the case's `plan`, it makes one if it needs the measure of an operand.
bool holds(const Expression& condition, const Probe& probe, const Named<Scalar>& params,
           const DeviceFacts& facts, const Observation& seen, const Plan* plan = nullptr);

// For a case that was right: false where what was seen rules the condition out, whatever a failure
// would have added.
bool may_hold(const Expression& condition, const Probe& probe, const Named<Scalar>& params,
              const DeviceFacts& facts, const Observation& seen);

} // namespace culimit
