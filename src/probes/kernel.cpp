#include "model/user_kernel/formulas.h"
#include "probes/probe.h"

namespace culimit {
namespace {

Plan plan_kernel(const ProbeInput& input) {
    const KernelCall& call = input.call.value();
    const std::vector<u64> words = formula_words(call, input.salt);
    const auto axis = [&](std::string_view name) { return static_cast<u32>(input.size(name)); };
    Launch launch{call.entry,
                  {{axis("grid"), axis("grid_y"), axis("grid_z")},
                   {axis("block"), axis("block_y"), axis("block_z")},
                   axis("shared")}};
    launch.origin = KernelOrigin::users;
    // Throws where the threads cannot be counted.
    launch.shape.threads();

    Plan plan{.call = call, .faults_only = true};
    std::vector<Verify> checks;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        const KernelArgument& argument = call.arguments[at];
        if (!argument.count) {
            // The driver takes as many of the low bytes as the parameter has.
            launch.arguments.emplace_back(argument.bits);
            continue;
        }
        const u64 count = *argument.count;
        const BufferId buffer =
            plan.add({argument.name, argument.type, checked_multiply(count, size_of(argument.type)),
                      canaries(argument.type, input.salt_for("beside " + argument.name))});
        const UserFormula formula{at, words, argument.tolerance};
        plan.prepare(Fill{buffer, count, argument.has_formula() ? Source(formula) : Pattern{}});
        launch.arguments.emplace_back(BufferAddress{buffer});
        if (argument.has_formula() && argument.checked) {
            checks.push_back(
                {buffer, count, formula, argument.expect.empty() ? Role::input : Role::output});
        }
        plan.faults_only &= argument.expect.empty();
    }
    plan.test(std::move(launch));
    for (Verify& check : checks) {
        plan.test(std::move(check));
    }
    return plan;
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
        "Compiles a kernel of your own with the toolkit's NVRTC, launches it on guarded buffers, "
        "and checks every element against a formula.",
        {{"source", "", "The .cu file, as a path from the scenario's folder.", text},
         {"entry", "", "The kernel, as C++ names it: scale, image::blur or scale<float>.", text},
         axis_parameter("grid", "", "Blocks along x, or a list for x, y and z."),
         axis_parameter("grid_y", "1", "Blocks along y."),
         axis_parameter("grid_z", "1", "Blocks along z."),
         axis_parameter("block", "", "Threads of a block along x, or a list for x, y and z."),
         axis_parameter("block_y", "1", "Threads of a block along y."),
         axis_parameter("block_z", "1", "Threads of a block along z."),
         number_parameter("shared", "0", "Bytes of dynamic shared memory for each block.", 0,
                          std::numeric_limits<i32>::max()),
         {"options", "[]", "For NVRTC, such as -DTILE=16, -Iinclude or --use_fast_math.", list},
         {"args", "[]", "The kernel's arguments, in order: buffers and scalars.", list}},
        plan_kernel};
}

} // namespace culimit
