// One kind of sustained work, which a load keeps up a turn at a time.
#pragma once

#include "worker/load/load_errors.h"

namespace culimit {

class LoadPart {
public:
    LoadPart() = default;
    LoadPart(const LoadPart&) = delete;
    LoadPart& operator=(const LoadPart&) = delete;
    virtual ~LoadPart() = default;

    // Before the clock starts.
    virtual void warm_up() {}
    // Works for a step or for about that long, and waits for it. Gives the seconds to rest next.
    virtual double advance(double seconds, u64 most_passes) = 0;
    virtual u64 passes() const = 0;
    // Whether all that it has written has been checked.
    virtual bool can_stop() const { return true; }
    // The last checks, where none has failed. Throws Unsupported.
    virtual void finish() {}

    virtual const LoadFindings& errors() const = 0;
    // So far.
    virtual double operations() const { return 0; }
    virtual double bytes_moved() const { return 0; }
    // `figures` has the seconds.
    virtual void add_figures(LoadFigures& figures) const = 0;
    // Throws CheckerFailed.
    virtual std::optional<Timing> timing() const { return std::nullopt; }
};

} // namespace culimit
