#include "worker/load/consensus_run.h"

#include "support/clock.h"
#include "support/rounding.h"

namespace culimit {

ConsensusRun::ConsensusRun(const Load& load, Device& device, const std::vector<Allocation>& buffers)
    : test_(load.consensus.value()), least_passes_(load.passes), device_(device), buffers_(buffers),
      flawed_sm_(load.corrupt), signatures_(u64{test_.blocks} * kConsensusBlock),
      stamps_(test_.blocks) {}

double ConsensusRun::advance(double /*seconds*/, u64 /*most_passes*/) {
    test(test_.units[launches_ % test_.units.size()]);
    ++launches_;
    return 0;
}

std::vector<Dissent> ConsensusRun::vote_on(const ConsensusWork& work) {
    u8* const signatures = buffers_[test_.signatures].data;
    u8* const stamps = buffers_[test_.stamps].data;
    device_.clear(signatures, std::span(signatures_).size_bytes());
    device_.clear(stamps, std::span(stamps_).size_bytes());
    launch_on(device_, test_.launch(), signatures, work, stamps);
    device_.read(signatures_.data(), signatures, std::span(signatures_).size_bytes());
    device_.read(stamps_.data(), stamps, std::span(stamps_).size_bytes());
    if (const auto idle = std::ranges::count(stamps_, 0U, &BlockStamp::has_run); idle != 0) {
        throw CheckerFailed(formatted("{} of the {} blocks did not run", idle, stamps_.size()));
    }
    return dissents_among(signatures_, stamps_);
}

void ConsensusRun::test(Unit unit) {
    const ConsensusWork work{unit, test_.steps, scramble(test_.salt + launches_),
                             static_cast<u32>(flawed_sm_.value_or(kNoSm))};
    const std::vector<Dissent> dissents = vote_on(work);
    const u64 results_of_thread =
        dissents.empty() ? signatures_.front().count : dissents.front().majority.count;
    if (results_of_thread == 0 && dissents.empty()) {
        return;
    }
    if (const std::optional<u64> sm = std::exchange(flawed_sm_, std::nullopt);
        sm && std::ranges::count(stamps_, *sm, &BlockStamp::sm) == 0) {
        throw CheckerFailed(formatted("cannot corrupt a result of SM {}: no block ran there", *sm));
    }
    for (const BlockStamp& stamp : stamps_) {
        sms_reached_[unit].insert(stamp.sm);
    }
    votes_.add(unit, results_of_thread * signatures_.size(), dissents);
    try_again(work, dissents);
}

// It tells a unit that is broken from one that fails at times.
void ConsensusRun::try_again(const ConsensusWork& work, const std::vector<Dissent>& dissents) {
    constexpr int kTries = 8;
    std::set<u32> suspects;
    for (const Dissent& dissent : dissents) {
        if (votes_.is_untried(dissent.sm, work.unit)) {
            suspects.insert(dissent.sm);
        }
    }
    for (int turn = 0; turn < kTries && !suspects.empty(); ++turn) {
        const std::vector<Dissent> again = vote_on(work);
        for (const u32 sm : suspects) {
            if (std::ranges::count(stamps_, sm, &BlockStamp::sm) != 0) {
                votes_.add_try(sm, work.unit, std::ranges::count(again, sm, &Dissent::sm) != 0);
            }
        }
    }
}

u64 ConsensusRun::fewest_sms() const {
    u64 fewest = sms_reached_.empty() ? 0 : test_.blocks;
    for (const auto& [unit, sms] : sms_reached_) {
        fewest = std::min<u64>(fewest, sms.size());
    }
    return fewest;
}

void ConsensusRun::finish() {
    if (sms_reached_.empty()) {
        throw Unsupported("the device, or the compiler of its kernels, lacks that unit");
    }
    if (fewest_sms() < device_.facts().multiprocessors) {
        throw Unsupported(formatted("its blocks ran on only {} of the {} SMs, which agreed",
                                    fewest_sms(), device_.facts().multiprocessors));
    }
}

void ConsensusRun::add_figures(LoadFigures& figures) const {
    figures.passes = passes();
    figures.multiprocessors = fewest_sms();
    figures.results_per_s = rounded(static_cast<double>(votes_.checked()) / figures.seconds, 0);
    for (const auto& [unit, sms] : sms_reached_) {
        figures.units.emplace_back(name_of(unit));
    }
}

} // namespace culimit
