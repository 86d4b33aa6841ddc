// Holds each SM's signatures against the majority's. The host counts, since the card is on trial.
#pragma once

#include "model/plan/consensus.h"
#include "worker/load/load_findings.h"

#include <map>
#include <set>
#include <span>

namespace culimit {

// One thread that differs from most of its like.
struct Dissent {
    u32 sm;
    u32 thread;
    Signature majority;
    Signature own;
};

// Throws CheckerFailed where a thread has no majority, which no faulty SM explains.
std::vector<Dissent> dissents_among(std::span<const Signature> signatures,
                                    std::span<const BlockStamp> stamps);

class Votes final : public LoadFindings {
public:
    // Of one launch.
    void add(Unit unit, u64 results, const std::vector<Dissent>& dissents);
    // Whether the SM has yet to be given the same work again.
    bool is_untried(u32 sm, Unit unit) const { return suspects_.at({sm, unit}).tries == 0; }
    void add_try(u32 sm, Unit unit, bool was_wrong);

    u64 checked() const override { return checked_; }
    u64 mismatches() const override { return mismatches_; }
    u64 right_rounds() const override { return right_rounds_; }
    std::optional<Observation> finding() const override;

private:
    struct Suspect {
        u64 launches = 0;
        u64 bits = 0;
        u64 tries = 0;
        u64 wrong_tries = 0;
    };

    std::map<std::pair<u32, Unit>, Suspect> suspects_;
    std::map<Unit, u64> launches_;
    std::vector<Sample> samples_;
    std::array<u64, 64> flipped_bits_{};
    u64 checked_ = 0;
    u64 mismatches_ = 0;
    u64 right_rounds_ = 0;
};

} // namespace culimit
