#include "probes/probe.h"

namespace culimit {
namespace {

Plan plan_grid(const ProbeInput& input) {
    const auto axis = [&](std::string_view name) { return static_cast<u32>(input.size(name)); };
    const LaunchShape shape{{axis("grid_x"), axis("grid_y"), axis("grid_z")},
                            {axis("block_x"), axis("block_y"), axis("block_z")}};
    Plan plan;
    plan.test(Launch{"grid_thread_sums", shape, {TallyAddress{}, AbsentThread{}}});
    plan.test(VerifyThreadSums{shape.threads()});
    return plan;
}

Parameter axis_parameter(std::string_view name, std::string_view help) {
    return number_parameter(name, "1", help, 0, kLargestDimension);
}

} // namespace

Probe grid_probe() {
    return {"grid",
            "Checks that every block and thread of a launch runs exactly once, with no buffer per "
            "thread.",
            {axis_parameter("grid_x", "Blocks along x."),
             axis_parameter("grid_y", "Blocks along y."),
             axis_parameter("grid_z", "Blocks along z."),
             axis_parameter("block_x", "Threads of a block along x."),
             axis_parameter("block_y", "Threads of a block along y."),
             axis_parameter("block_z", "Threads of a block along z.")},
            plan_grid};
}

} // namespace culimit
