// Runs a consensus, one unit at a time.
#pragma once

#include "worker/load/load_part.h"
#include "worker/load/votes.h"

namespace culimit {

class ConsensusRun final : public LoadPart {
public:
    // Where the load corrupts an element, that is the number of an SM which gets a result wrong.
    ConsensusRun(const Load& load, Device& device, const std::vector<Allocation>& buffers);

    // A pass is a launch for each unit.
    double advance(double seconds, u64 most_passes) override;
    u64 passes() const override { return launches_ / test_.units.size(); }
    bool can_stop() const override { return passes() >= least_passes_; }
    void finish() override;

    const LoadFindings& errors() const override { return votes_; }
    void add_figures(LoadFigures& figures) const override;

private:
    std::vector<Dissent> vote_on(const ConsensusWork& work);
    void test(Unit unit);
    void try_again(const ConsensusWork& work, const std::vector<Dissent>& dissents);
    u64 fewest_sms() const;

    const Consensus& test_;
    u64 least_passes_;
    Device& device_;
    const std::vector<Allocation>& buffers_;
    // Until it has had its flaw.
    std::optional<u64> flawed_sm_;
    // Of the last launch.
    std::vector<Signature> signatures_;
    std::vector<BlockStamp> stamps_;
    Votes votes_;
    // For each unit that the GPU has.
    std::map<Unit, std::set<u32>> sms_reached_;
    u64 launches_ = 0;
};

} // namespace culimit
