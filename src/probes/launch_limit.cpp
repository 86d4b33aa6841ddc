#include "kernels/resource_sizes.cuh"
#include "probes/probe.h"

namespace culimit {
namespace {

constexpr u32 kBlock = 256;
constexpr const char* kCompiledKernel = "use_resource";

void launch_compiled(Plan& plan, std::string source, u32 blocks,
                     std::vector<LaunchArgument> arguments) {
    plan.test(Compile{std::move(source), kCompiledKernel});
    plan.test(Launch{
        kCompiledKernel, {{blocks}, {kBlock}}, std::move(arguments), 0, KernelOrigin::compiled});
}

// Each block fills its own `bytes` of the output.
void use_shared(Plan& plan, const ProbeInput& input, const Pattern& pattern, bool is_static) {
    const auto bytes = static_cast<u32>(input.size("amount"));
    const auto blocks = static_cast<u32>(std::max<u64>(input.facts.multiprocessors, 1));
    const BufferId out = plan.add_output("out", ElementType::uint8, checked_multiply(blocks, bytes),
                                         pattern, MemorySpace::device);
    if (is_static) {
        launch_compiled(plan,
                        formatted(R"(extern "C" __global__ void {0}(u8* out, Pattern pattern) {{
    __shared__ u8 shared[{1}];
    pass_through_shared(out, pattern, shared, {1});
}}
)",
                                  kCompiledKernel, bytes),
                        blocks, {BufferAddress{out}, pattern});
    } else {
        plan.test(Launch{"use_dynamic_shared",
                         {{blocks}, {kBlock}, bytes},
                         {BufferAddress{out}, pattern, bytes}});
    }
}

std::vector<u8> pattern_bytes(const Pattern& pattern, u64 count) {
    std::vector<u8> bytes(count);
    for (u64 at = 0; at < count; ++at) {
        bytes[at] = static_cast<u8>(pattern_element(pattern, static_cast<i64>(at), 1));
    }
    return bytes;
}

// `parameters` follow the output's address.
std::string copying_kernel(std::string_view parameters, std::string_view array, u64 bytes) {
    return formatted(R"(extern "C" __global__ void {}(u8* out{}) {{
    for (u32 at = threadIdx.x; at < {}; at += blockDim.x) out[at] = {}[at];
}}
)",
                     kCompiledKernel, parameters, bytes, array);
}

void use_parameters(Plan& plan, u64 amount, const Pattern& pattern) {
    if (amount <= sizeof(void*)) {
        throw ValueError("'amount' must be more than the 8 bytes of the output's address");
    }
    const u64 bytes = amount - sizeof(void*);
    const BufferId out =
        plan.add_output("out", ElementType::uint8, bytes, pattern, MemorySpace::device);
    launch_compiled(plan,
                    formatted("struct Bytes {{ u8 at[{}]; }};\n{}", bytes,
                              copying_kernel(", const Bytes given", "given.at", bytes)),
                    1, {BufferAddress{out}, pattern_bytes(pattern, bytes)});
}

void use_constant(Plan& plan, u64 bytes, const Pattern& pattern) {
    const BufferId out =
        plan.add_output("out", ElementType::uint8, bytes, pattern, MemorySpace::device);
    launch_compiled(plan,
                    formatted("__constant__ u8 table[] = {};\n{}",
                              list_literal(pattern_bytes(pattern, bytes)),
                              copying_kernel("", "table", bytes)),
                    1, {BufferAddress{out}});
}

void use_registers(Plan& plan, u32 threads, const Pattern& pattern) {
    const u64 words = u64{threads} * kHeldWords;
    const BufferId out =
        plan.add_output("out", ElementType::uint32, words, pattern, MemorySpace::device);
    const BufferId in =
        plan.add_input("in", ElementType::uint32, words, pattern, MemorySpace::device);
    plan.test(Launch{"use_registers", {{}, {threads}}, {BufferAddress{out}, BufferAddress{in}}});
}

// Each block fills one word of the output.
void use_blocks(Plan& plan, u32 blocks, const Pattern& pattern, Grouping grouping) {
    const BufferId out =
        plan.add_output("out", ElementType::uint64, blocks, pattern, MemorySpace::device);
    if (grouping == Grouping::cluster) {
        plan.test(Launch{"use_cluster",
                         {{blocks}, {kClusterBlock}, 0, grouping, {blocks}},
                         {BufferAddress{out}, pattern}});
    } else {
        plan.test(Launch{"use_cooperative",
                         {{blocks}, {kCooperativeBlock}, 0, grouping},
                         {BufferAddress{out}, pattern, TallyAddress{}}});
    }
}

Plan plan_launch_limit(const ProbeInput& input) {
    const std::string& resource = input.word("resource");
    const auto amount = static_cast<u32>(input.size("amount"));
    const Pattern pattern = noise(input.salt_for("out"));
    Plan plan;
    if (resource.ends_with("shared")) {
        use_shared(plan, input, pattern, resource == "static_shared");
    } else if (resource == "parameters") {
        use_parameters(plan, amount, pattern);
    } else if (resource == "constant") {
        use_constant(plan, amount, pattern);
    } else if (resource == "threads_with_registers") {
        use_registers(plan, amount, pattern);
    } else {
        use_blocks(plan, amount, pattern,
                   resource == "cluster" ? Grouping::cluster : Grouping::cooperative);
    }
    plan.test(Verify{0, plan.buffers.front().capacity(), pattern});
    return plan;
}

} // namespace

Probe launch_limit_probe() {
    return {"launch_limit",
            "Launches a kernel that uses a given amount of one resource, and checks the data that "
            "passes through it.",
            {choice_parameter("resource", "",
                              "The resource. threads_with_registers is a block whose threads each "
                              "use about 100 registers. "
                              "static_shared, parameters and constant need NVRTC.",
                              {"static_shared", "dynamic_shared", "parameters", "constant",
                               "threads_with_registers", "cluster", "cooperative"}),
             number_parameter("amount", "",
                              "Bytes for the first four resources, threads for "
                              "threads_with_registers, and blocks for cluster and cooperative.",
                              1, 1 << 20)},
            plan_launch_limit};
}

} // namespace culimit
