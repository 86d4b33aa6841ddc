// Which of a run's failures a bundle files, and with which example each.
#pragma once

#include "output/faults/run_faults.h"

namespace culimit {

struct Filing {
    FaultCase example;
    // Null for a case that passed.
    const RunFault* fault;
    // In a hunt, the number of the example's finding; otherwise the filing's own.
    std::size_t number;
};

// `names` are ids or patterns of cases, names of known faults, or numbers of findings. With none,
// it gives each fault. Throws InputError.
std::vector<Filing> choose_filings(const Report& report, const RunFaults& faults,
                                   const std::vector<std::string>& names);

} // namespace culimit
