// A search whose cases keep a core busy for a long and uneven time. It would hold up the engine's
// rounds, so it keeps jobs of its own in flight beside them.
#pragma once

#include "runner/hunt/tester.h"

namespace culimit {

class SideSearch {
public:
    // What it works with, from `begin` on.
    struct Means {
        Tester& tester;
        Recorder& recorder;
        // The most jobs that it may have in flight.
        u64 width;
    };

    SideSearch() = default;
    SideSearch(const SideSearch&) = delete;
    SideSearch& operator=(const SideSearch&) = delete;
    virtual ~SideSearch() = default;

    // Under this name the coverage has its cases, and the reason why it has ended.
    virtual const Probe& probe() const = 0;
    // Why none of its cases can be run; empty where they can.
    virtual std::string obstacle(const SkipRules& rules) const = 0;
    // The report has the findings of the hunt that is being resumed, if any.
    virtual void begin(const Means& means) = 0;

    // Enters what has ended, and starts what follows from that, and with `may_draw` new cases too.
    // It does not wait. It gives the findings that are new.
    virtual std::vector<Finding> keep_up(bool may_draw) = 0;
    // None once it has nothing in flight.
    virtual std::optional<Ticket> oldest_job() const = 0;
    // Of a hunt that is being stopped: those that it has not yet made a finding of.
    virtual std::vector<Tested> unfiled_failures() = 0;
};

using SideSearches = std::vector<std::unique_ptr<SideSearch>>;

} // namespace culimit
