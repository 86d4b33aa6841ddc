// A call of a workload with one of its sizes changed, as the engine of a hunt sees it.
#pragma once

#include "runner/hunt/candidate.h"
#include "scenario/case.h"

namespace culimit {

// A size of a recorded call.
struct Dimension {
    std::shared_ptr<const Case> call;
    std::string_view name;

    i64 recorded() const { return number_named(call->job.params, name); }
};

// About how long it takes to set up, make and check.
Cost cost_of_product(const Named<Scalar>& params, u64 bytes);

class ResizedCall final : public Recipe {
public:
    ResizedCall(Dimension dimension, i64 size) : dimension_(std::move(dimension)), size_(size) {}

    std::optional<Candidate> make(const DeviceFacts& facts) const override;
    Profile profile(const Candidate& candidate) const override;
    // A smaller call would no longer be the workload's.
    std::vector<Recipes> smaller_forms() const override { return {}; }
    Recipes neighbours() const override;
    std::string title(const Investigation& found, const DeviceFacts& facts) const override;

private:
    Dimension dimension_;
    i64 size_;
};

} // namespace culimit
