// Runs a test of links, a round trip at a time.
#pragma once

#include "model/plan/memory_patterns.h"
#include "worker/load/load_part.h"
#include "worker/load/sampled_times.h"

namespace culimit {

class LinkRun final : public LoadPart {
public:
    // With `corrupt`, that word is corrupted once, at the first far end. Throws Unsupported where
    // no far end can be reached.
    LinkRun(const LinkTest& test, Checker& checker, const Plan& plan,
            const std::vector<Allocation>& buffers, std::optional<u64> corrupt);

    double advance(double seconds, u64 most_passes) override;
    // A pass is a round trip to each far end.
    u64 passes() const override { return rounds_ / ends_.size(); }

    const LoadErrors& errors() const override { return errors_; }
    double bytes_moved() const override { return 2 * static_cast<double>(rounds_ * bytes_); }
    void add_figures(LoadFigures& figures) const override;

private:
    struct End {
        FarMemory memory;
        SampledTimes out;
        SampledTimes in;
        u64 wrong_rounds = 0;
    };

    void sweep(u8* data, const Sweep& what);
    double copy(u8* to, const u8* from);
    std::string place_of(i64 word, const End& end, const WordPattern& sent) const;

    const LinkTest& test_;
    Device& device_;
    u8* sent_;
    u8* returned_;
    u64 bytes_;
    std::optional<u64> corrupt_;
    LoadErrors errors_;
    std::vector<End> ends_;
    std::vector<FarMemory> unreached_;
    u64 rounds_ = 0;
};

} // namespace culimit
