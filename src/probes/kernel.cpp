#include "probes/user_plan.h"

namespace culimit {
namespace {

Action launch_of_kernel(const ProbeInput& input, HostCall made) {
    const UserCall& call = input.call.value();
    const auto axis = [&](std::string_view name) { return static_cast<u32>(input.size(name)); };
    const LaunchShape shape{{axis("grid"), axis("grid_y"), axis("grid_z")},
                            {axis("block"), axis("block_y"), axis("block_z")},
                            axis("shared"),
                            call.cluster          ? Grouping::cluster
                            : call.is_cooperative ? Grouping::cooperative
                                                  : Grouping::none,
                            call.cluster.value_or(Dim3{})};
    // Throws where the threads cannot be counted.
    shape.threads();
    return Launch{made.is_reference ? call.reference : call.entry, shape, std::move(made.arguments),
                  0, made.is_reference ? KernelOrigin::users_reference : KernelOrigin::users};
}

Parameter axis_parameter(std::string_view name, std::string_view default_value,
                         std::string_view help) {
    return number_parameter(name, default_value, help, 0, kLargestDimension);
}

} // namespace

Probe kernel_probe() {
    using enum ParameterKind;
    return {
        kKernelProbe,
        "Launches a kernel of your own on guarded buffers, and checks every element of its "
        "outputs.",
        with_call_parameters(
            {{"source", "",
              "A .cu, .ptx, .cubin or .fatbin file, as a path from the scenario's folder.", text},
             {"entry", "", "The kernel, as C++ names it: scale, image::blur or scale<float>.",
              text},
             axis_parameter("grid", "", "Blocks along x, or a list for x, y and z."),
             axis_parameter("grid_y", "1", "Blocks along y."),
             axis_parameter("grid_z", "1", "Blocks along z."),
             axis_parameter("block", "", "Threads of a block along x, or a list for x, y and z."),
             axis_parameter("block_y", "1", "Threads of a block along y."),
             axis_parameter("block_z", "1", "Threads of a block along z."),
             number_parameter("shared", "0", "Bytes of dynamic shared memory for each block.", 0,
                              std::numeric_limits<i32>::max()),
             read_apart(flag_parameter("shared_opt_in", "shared > 48 KiB",
                                       "Whether the kernel's limit of dynamic shared memory is "
                                       "raised first, as by cudaFuncSetAttribute.")),
             read_apart({"cluster", "none",
                         "Blocks of a cluster along x, or a list for x, y and z.", list}),
             read_apart(flag_parameter("cooperative", "false",
                                       "Whether all blocks run at once, as grid.sync() needs."))}),
        [](const ProbeInput& input) { return plan_user_call(input, launch_of_kernel); },
        {},
        kGeneratedKernels};
}

} // namespace culimit
