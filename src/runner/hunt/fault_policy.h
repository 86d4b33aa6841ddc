// Which candidates a hunt keeps from the GPU, so that GPU faults and time-outs stay few.
#pragma once

#include "runner/attempts.h"
#include "runner/hunt/candidate.h"

#include <unordered_map>

namespace culimit {

class FaultPolicy {
public:
    explicit FaultPolicy(const RunContext& context)
        : rules_(context.skip_rules), most_faults_(context.head.options.hunt.value().max_faults) {}

    // Why it must not be run. With `accepts_faults`, --allow-faults lets a known bug fault the GPU
    // again.
    std::optional<LeftOut> obstacle(const Candidate& candidate, bool accepts_faults = false) const;
    // Only that part of the same which a GPU fault adds.
    std::optional<LeftOut> barred_by_fault(const Candidate& candidate) const;
    // Why a new candidate is not worth the risk of a GPU fault.
    std::optional<LeftOut> risk_beyond_net(const Candidate& candidate) const;
    // Whether it may start only once the results of the other cases of its round are known.
    bool must_wait(const Candidate& candidate) const;
    bool faults_knowingly(const Candidate& candidate) const;

    // The trigger of a stored case may not be known.
    void learn_from(const Result& result, std::optional<Trigger> trigger);
    bool has_too_many_faults() const { return unexpected_faults_ >= most_faults_; }
    // Throws CannotTest once --max-faults is reached.
    void require_few_faults() const;

    bool allows_faults() const { return rules_.limits.allow_faults; }
    u64 memory_limit() const;

private:
    // What has happened in the instances of some kernel templates, which mostly share their bugs.
    struct History {
        bool faulted_when_small = false;
        bool faulted_when_stretched = false;
        // These two are of stretched candidates.
        bool has_strayed = false;
        u64 passes = 0;
    };

    History history_of(const Candidate& candidate) const;

    const SkipRules& rules_;
    u64 most_faults_;
    u64 unexpected_faults_ = 0;
    std::unordered_map<std::string, History> histories_;
    // Each known bug that faults the GPU is shown once.
    std::vector<std::string> shown_bugs_;
    std::vector<std::string> faulted_identities_;
};

} // namespace culimit
