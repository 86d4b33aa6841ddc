#include "worker/executor/trial_run.h"

#include <span>

namespace culimit {

void launch_trial(const TrialProgram& program, TrialMemory memory, Device& device, Module& module) {
    constexpr u64 kBlock = 64;
    device.write(memory.operands, program.operands().data(),
                 program.operands().size() * sizeof(u64));
    device.write(memory.defined, program.defined().data(), program.defined().size());
    device.write(memory.results, program.poison().data(), program.poison().size() * sizeof(u64));
    launch_on(module, {kTrialKernel, linear_launch(program.operands().size() / 3, kBlock)},
              memory.operands, memory.defined, memory.results);
    device.synchronize();
}

std::optional<Observation> examine_trial(const TrialProgram& program,
                                         const std::vector<u64>& results) {
    std::vector<u64> wrong;
    for (u64 slot = 0; slot < results.size(); ++slot) {
        if (results[slot] != program.answers()[slot]) {
            wrong.push_back(slot);
        }
    }
    if (wrong.empty()) {
        return std::nullopt;
    }
    const auto count = [&](auto holds) {
        return static_cast<u64>(std::count_if(wrong.begin(), wrong.end(), holds));
    };
    Observation seen{.outcome = Outcome::wrong_result,
                     .buffer = "results",
                     .mismatches = wrong.size(),
                     .unwritten =
                         count([&](u64 slot) { return results[slot] == program.poison()[slot]; }),
                     .first_bad = wrong.front(),
                     .last_bad = wrong.back()};
    for (const u64 slot : std::span(wrong).first(std::min(wrong.size(), kMostSamples))) {
        const u64 answer = program.answers()[slot];
        seen.samples.push_back({static_cast<i64>(slot), formatted("0x{:016x}", answer),
                                formatted("0x{:016x}", results[slot]),
                                program.result_text(slot, answer),
                                program.result_text(slot, results[slot]), program.describe(slot)});
    }
    const u64 wrapping = count([&](u64 slot) { return program.first_wraps(slot); });
    seen.details.emplace_back("wrong_where_first_wraps", static_cast<i64>(wrapping));
    const Sample& first = seen.samples.front();
    seen.reason = formatted("{} wrong{}; the first is {}, which gave {} and not {}",
                            counted(wrong.size(), "result"),
                            wrapping == wrong.size() ? ", all where the inner operation wraps" : "",
                            first.place, first.actual_value, first.expected_value);
    return seen;
}

} // namespace culimit
