#include "probes/load_parameters.h"

namespace culimit {
namespace {

Plan plan_memory(const ProbeInput& input) {
    Plan plan;
    const MemoryTest test =
        add_memory_test(plan, input, input.size("bytes"), input.choice<MemoryPattern>("pattern"),
                        input.seconds("hold"));
    plan.test(Load{test, std::nullopt, input.size("passes"), input.seconds(kDurationParameter)});
    return plan;
}

} // namespace

Probe memory_probe() {
    return {"memory",
            "Writes, checks and rewrites device memory, by default nearly all that is free.",
            {number_parameter("bytes", "device.usable_memory",
                              "Bytes to test, rounded down to a multiple of 16.", 32),
             choice_parameter("pattern", "all", "A pass of all is one of each of the others.",
                              all_names<MemoryPattern>()),
             passes_parameter("The fewest passes. All patterns but address and walking_bits change "
                              "their data from one to the next."),
             load_duration_parameter(),
             duration_parameter("hold", "1s",
                                "How long the pattern hold leaves the data alone, and then its "
                                "complement.")},
            plan_memory};
}

} // namespace culimit
