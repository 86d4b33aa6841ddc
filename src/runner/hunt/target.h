// One of the things that take turns in a hunt, such as a routine.
#pragma once

#include "runner/hunt/candidate.h"
#include "runner/skip_rules.h"

namespace culimit {

// What a target is asked to draw.
struct Order {
    u64 seed;
    Scale scale;
    u64 count;
    // Each draw starts from the next of these, in a circle. For a null it starts from nothing.
    Recipes parents;
    // How many were ordered before it.
    u64 first = 0;
};

class Target {
public:
    Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    // For Finding::target.
    virtual std::string_view kind() const = 0;
    // That of all its jobs.
    virtual const Probe& probe() const = 0;
    // Why none of its candidates can be run; empty where they can.
    virtual std::string obstacle(const SkipRules& rules) const = 0;
    // Otherwise it is asked only for the small scale.
    virtual bool stretches() const { return true; }
    // For one that runs all that it draws, so that little is left to run when the time is up.
    virtual u64 largest_round() const { return kNoIndex; }
    // For one that has had no new candidate for long.
    virtual std::string_view why_exhausted() const { return "it stopped reaching new kernels"; }
    // It may give fewer than were ordered. Several threads call it at once, and the same order
    // always gives the same candidates.
    virtual std::vector<Candidate> draw(const Order& order, const DeviceFacts& facts) const = 0;
};

using Targets = std::vector<std::unique_ptr<const Target>>;

} // namespace culimit
