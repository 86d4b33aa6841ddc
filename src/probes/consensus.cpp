#include "model/plan/burn.h"
#include "probes/burn_plan.h"
#include "probes/load_parameters.h"

#include <bit>

namespace culimit {
namespace {

constexpr std::string_view kAllUnits = "all";

// Of culimit's own kernels, this one heats a card the most.
Burn heating_burn(const ProbeInput& input, Plan& plan) {
    const auto side = static_cast<u32>(input.size("burn"));
    if (!std::has_single_bit(side) || side < kBurnTile) {
        throw ValueError(formatted("'burn' is {}, and must be 0 or a power of two from {} up",
                                   with_commas(side), kBurnTile));
    }
    const Lines lines{side, static_cast<u32>(input.salt_for("burn"))};
    Burn burn{burn_obstacle(BurnType::bf16, Engine::own, input.facts).empty() ? BurnType::bf16
                                                                              : BurnType::f32,
              Engine::own,
              {lines, lines, side},
              input.salt_for("sequences"),
              0};
    add_burn_buffers(burn, plan, input);
    return burn;
}

Plan plan_consensus(const ProbeInput& input) {
    // Fewer have no majority.
    constexpr u64 kFewestBlocks = 3;
    const u64 blocks = std::max(input.facts.multiprocessors, kFewestBlocks);
    std::vector<Unit> units;
    for (const std::string_view name : all_names<Unit>()) {
        if (input.word("unit") == name || input.word("unit") == kAllUnits) {
            units.push_back(parse_name<Unit>("unit", name));
        }
    }
    Plan plan;
    const auto add = [&](const char* name, u64 bytes) {
        return plan.add({name, ElementType::uint64, bytes, noise(input.salt_for(name))});
    };
    Load load{.passes = input.size("passes"), .seconds = input.real(kDurationParameter)};
    load.consensus = {std::move(units),
                      static_cast<u32>(input.size("steps")),
                      input.salt_for("work"),
                      static_cast<u32>(blocks),
                      static_cast<u32>(input.facts.max_shared_opt_in.value_or(48 * kKiB)),
                      add("signatures", sizeof(Signature) * kConsensusBlock * blocks),
                      add("SM", sizeof(BlockStamp) * blocks)};
    if (input.size("burn") != 0) {
        load.burn = heating_burn(input, plan);
    }
    plan.test(std::move(load));
    return plan;
}

} // namespace

Probe consensus_probe() {
    std::vector<std::string_view> units = all_names<Unit>();
    units.insert(units.begin(), kAllUnits);
    return {
        kConsensusProbe,
        "Has every SM do the same work on random values, and requires that all agree bit for "
        "bit.",
        {choice_parameter("unit", kAllUnits,
                          "The part of the SM to test. all tests each that the GPU has.",
                          std::move(units)),
         number_parameter("steps", "8192",
                          "The sets of operands that each thread draws in one launch.", 1, 1 << 16),
         number_parameter(
             "burn",
             "if(device.multiprocessors >= 64, 8192, if(device.multiprocessors >= 16, 4096, 1024))",
             "The order of the matrices that are multiplied for half of the "
             "time, to keep the card hot. It is a power of two, or 0 for no burn.",
             0, 32768),
         passes_parameter("The minimum number of launches for each unit."),
         load_duration_parameter()},
        plan_consensus,
        {},
        "consensus"};
}

} // namespace culimit
