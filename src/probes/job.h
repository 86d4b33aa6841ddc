// All that a Plan is made from. Supervisor and worker each make the same Plan from a Job.
#pragma once

#include "model/plan/injection.h"
#include "probes/probe.h"

namespace culimit {

struct Job {
    std::string probe;
    Named<Scalar> params;
    Guard guard = Guard::canary;
    std::optional<Injection> injection;
    bool tests_allocation = false;
    u64 salt = 0;
    // Holds a library's workspace to the safety limits, since no plan can know its size.
    std::optional<u64> memory_limit;
    std::optional<UserCall> call;
    bool under_sanitizer = false;
    TimingBudget timing = {};
    RepeatControls controls = {};
    // Of one rank of a collective.
    std::optional<Seat> seat = std::nullopt;

    static void fields(auto& self, auto&& visit) {
        visit("probe", self.probe);
        visit("params", self.params);
        visit("guard", self.guard);
        visit("injection", self.injection);
        visit("tests_allocation", self.tests_allocation);
        visit("salt", self.salt);
        visit("memory_limit", self.memory_limit);
        visit("call", self.call);
        visit("under_sanitizer", self.under_sanitizer);
        visit("timing", self.timing);
        visit("controls", self.controls);
        visit("seat", self.seat);
    }
};

// Of one run of one case; `run` counts from 0.
inline u64 case_salt(u64 seed, std::string_view id, u64 run) {
    return derive_salt(derive_salt(seed, id), std::to_string(run));
}

// The same for a case that may have a "data_seed", which is then the salt of its first run.
inline u64 case_salt(u64 seed, std::string_view id, u64 run, const std::string& data_seed) {
    if (data_seed.empty()) {
        return case_salt(seed, id, run);
    }
    const u64 fixed = std::strtoull(data_seed.c_str(), nullptr, 16);
    return run == 0 ? fixed : case_salt(fixed, "", run);
}

// Guard zones would hide an overrun from the sanitizer, and poison a read of what was never
// written. The results have been checked already, in a run of their own.
void strip_for_sanitizer(Plan& plan);

// Throws ValueError.
Plan make_plan(const Job& job, const DeviceFacts& facts);

} // namespace culimit
