#include "kernels/resource_sizes.cuh"
#include "probes/load_parameters.h"

namespace culimit {
namespace {

Plan plan_sm_storage(const ProbeInput& input) {
    const auto storage = input.choice<SmStorage>("storage");
    const u64 sms = std::max<u64>(input.facts.multiprocessors, 1);
    const u64 words = storage == SmStorage::shared
                          ? input.facts.max_shared_opt_in.value_or(48 * kKiB) / 16 * 2
                          : u64{kSmTestBlock} * kRegisterWords;
    Plan plan;
    MemoryTest test = add_memory_test(plan, input, 8 * words * sms, MemoryPattern::random, 0);
    test.sm = {
        storage, static_cast<u32>(words),
        plan.add({"sms", ElementType::uint32, sizeof(u32) * sms, noise(input.salt_for("sms"))})};
    plan.test(Load{test, std::nullopt, input.size("passes"), input.real(kDurationParameter)});
    return plan;
}

} // namespace

Probe sm_storage_probe() {
    return {"sm_storage",
            "Fills the shared memory or the registers of every SM, inverts them many times, and "
            "checks them.",
            {choice_parameter("storage", "shared",
                              "All the shared memory that a block can have, or 240 registers of "
                              "each of 256 threads.",
                              all_names<SmStorage>()),
             passes_parameter(
                 "The minimum number of passes. Each uses new data and then its complement."),
             load_duration_parameter()},
            plan_sm_storage,
            {},
            "sm"};
}

} // namespace culimit
