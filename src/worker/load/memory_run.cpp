#include "worker/load/memory_run.h"

#include "model/data/boundary.h"

namespace culimit {

MemoryRun::MemoryRun(const MemoryTest& test, Checker& checker, const Buffer& buffer, u8* data,
                     std::optional<u64> corrupt)
    : test_(test), device_(checker.device()), data_(data), corrupt_(corrupt),
      errors_(checker, buffer, data), patterns_(patterns_of(test, 0, reinterpret_cast<u64>(data))) {
}

double MemoryRun::advance() {
    const std::vector<MemoryStep>& steps = patterns_[pattern_].steps;
    double hold_s = 0;
    bool right = true;
    if (const Sweep* const sweep = std::get_if<Sweep>(&steps[step_])) {
        right = perform(*sweep);
    } else if (const Move* const move = std::get_if<Move>(&steps[step_])) {
        const auto bytes = static_cast<u64>(8 * move->words);
        device_.transfer({data_ + 8 * move->to, data_ + 8 * move->from, bytes});
        device_.synchronize();
        bytes_moved_ += 2 * static_cast<double>(bytes);
    } else {
        hold_s = std::get<Hold>(steps[step_]).seconds;
    }
    // A wrong word was not rewritten, so the rest of this pattern would only find it again.
    step_ = right ? (step_ + 1) % steps.size() : 0;
    if (step_ == 0 && ++pattern_ == patterns_.size()) {
        pattern_ = 0;
        patterns_ = patterns_of(test_, ++pass_, reinterpret_cast<u64>(data_));
    }
    return hold_s;
}

bool MemoryRun::perform(const Sweep& sweep) {
    if (sweep.checks && corrupt_ && std::cmp_greater_equal(*corrupt_, sweep.first) &&
        std::cmp_less(*corrupt_, sweep.end)) {
        flip_bit(device_, data_ + 8 * *corrupt_, 0);
        corrupt_.reset();
    }
    const LoadErrors::Counters counters = errors_.open();
    const KernelLaunch what{"sweep_memory", shape_of(sweep)};
    const double milliseconds =
        device_
            .time([&] { launch_on(device_, what, data_, sweep, counters.stripes, counters.log); },
                  1)
            .front();
    const i64 words = sweep.end - sweep.first;
    bytes_moved_ += (sweep.checks && sweep.writes ? 16 : 8) * static_cast<double>(words);
    if (!sweep.checks) {
        return true;
    }
    if (!errors_.close(sweep.first, sweep.end, 1, true, [this](i64) { return place(); })) {
        return false;
    }
    if (!sweep.writes) {
        read_back(sweep);
    } else if (words == test_.words) {
        times_.add(milliseconds);
    }
    return true;
}

void MemoryRun::read_back(const Sweep& sweep) {
    for (const i64 word : boundary_indices(static_cast<u64>(test_.words), 8)) {
        if (word >= sweep.first && word < sweep.end) {
            errors_.read_back(word, word_at(sweep.held, word), place());
        }
    }
}

std::string MemoryRun::place() const {
    return formatted("{} in pass {}", name_of(patterns_[pattern_].pattern), with_commas(pass_ + 1));
}

} // namespace culimit
