// A library routine's failure as a program of plain CUDA calls.
#pragma once

#include "model/result/observation.h"
#include "output/repro/repro.h"
#include "probes/probe.h"

namespace culimit {

// A case of a routine, with every parameter.
struct RoutineCase {
    Named<Scalar> params;
    Plan plan;
};

struct RoutineRequest {
    const Probe& routine;
    RoutineCase failing;
    // A near case that was right. It is left out unless it differs only in sizes.
    std::optional<RoutineCase> neighbour;
    // Of the failing case.
    Observation seen;
    std::string title;
    // Such as 90; 0 where no GPU is known.
    int architecture = 0;
};

// It runs the neighbour and then the failing call. It exits 0 where both are right, 1 where the
// failing call is not, and 2 where the neighbour is wrong too or it could not be set up.
Reproducer print_routine_reproducer(const RoutineRequest& request);

} // namespace culimit
