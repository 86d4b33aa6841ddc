#include "probes/load_parameters.h"

namespace culimit {
namespace {

Plan plan_memory(const ProbeInput& input) {
    Plan plan;
    const MemoryTest test =
        add_memory_test(plan, input, input.size("bytes"), input.choice<MemoryPattern>("pattern"),
                        input.real("hold"));
    plan.test(Load{test, std::nullopt, input.size("passes"), input.real(kDurationParameter)});
    return plan;
}

} // namespace

Probe memory_probe() {
    return {"memory",
            "Writes, checks and rewrites device memory, by default nearly all that is free.",
            {number_parameter("bytes", "device.usable_memory",
                              "Bytes to test, rounded down to a multiple of 16.", 32),
             choice_parameter("pattern", "all",
                              "The test pattern. With all, a pass runs each of the others once.",
                              all_names<MemoryPattern>()),
             passes_parameter("The minimum number of passes. Except for address and walking_bits, "
                              "each pass has new data."),
             load_duration_parameter(),
             duration_parameter("hold", "1s",
                                "How long the pattern hold waits before it reads the data back. It "
                                "then does the same with the complement.")},
            plan_memory};
}

} // namespace culimit
