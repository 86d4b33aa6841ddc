// The default values of a routine's parameters, which may depend on the parameters before them.
#pragma once

#include "probes/probe.h"

namespace culimit {

// Of one of the routine's parameters. None where it is required. Throws ValueError.
std::optional<Scalar> default_value(const Probe& routine, const Parameter& parameter,
                                    const Named<Scalar>& params);

// The parameters that a scenario would have to set. Those of other probes are all kept.
Named<Scalar> without_defaults(std::string_view probe, const Named<Scalar>& params);

} // namespace culimit
