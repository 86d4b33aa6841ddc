// The search of one routine: it draws calls, asks for their kernels, and picks those that are new.
#pragma once

#include "runner/hunt/call_drawer.h"
#include "runner/hunt/targets.h"
#include "runner/hunt/tester.h"

#include <unordered_set>

namespace culimit {

class RoutineSearch {
public:
    RoutineSearch(const HuntTarget& target, Tester& tester, u64 seed);

    // The next calls whose kernel and aim have not been seen together.
    std::vector<Candidate> next_calls();
    // One of them has been run.
    void charge(const Candidate& candidate);
    // A case of the hunt that is being resumed.
    void adopt(const Result& result);

    const Probe& routine() const { return *target_.routine; }
    // The search with the least of this goes next. It grows slowly while new kernels turn up.
    double time_taken() const { return weighted_s_; }
    bool is_exhausted() const;

private:
    enum class Kind { small, past_grid, long_size };

    // A call that reached a kernel, and how much attention that kernel has had.
    struct Seed {
        Call call;
        u64 visits = 0;
    };

    Call rare_seed();
    std::optional<Candidate> draw(Kind kind, bool& is_known_legal);
    bool is_new(const Candidate& candidate, bool is_known_legal);
    void spend(double seconds);

    HuntTarget target_;
    Tester& tester_;
    CallDrawer drawer_;
    std::vector<Seed> seeds_;
    std::unordered_map<u64, std::size_t> seeds_by_identity_;
    std::unordered_set<u64> tried_;
    // Estimates: of all its work, and of the cases of each kind.
    double spent_s_ = 0;
    std::array<double, 3> spent_on_s_{};
    double weighted_s_ = 0;
    // New kernels a second, of late.
    double yield_ = 1000;
    u64 fruitless_rounds_ = 0;
};

} // namespace culimit
