#include "output/repro/steps.h"

#include "model/data/index_sums.h"
#include "output/repro/formulas.h"
#include "worker/libraries/call.h"

namespace culimit {
namespace {

class StepPrinter {
public:
    explicit StepPrinter(const Plan& plan) : plan_(plan) {
        for (const Buffer& buffer : plan.buffers) {
            // Patterns are bits, whatever the kernel takes them for.
            const std::string type = plan.all<LibraryCall>().empty()
                                         ? formatted("u{}", 8 * size_of(buffer.type))
                                         : std::string(type_in_source(buffer.type));
            line(formatted("{0}* {1} = allocate<{0}>({2});", type, buffer.name, buffer.bytes));
            names_.push_back(buffer.name);
        }
        for (const Step& step : plan.steps) {
            std::visit([this](const auto& action) { this->add(action); }, step.action);
        }
        for (const Buffer& buffer :
             plan.guard == Guard::canary ? plan.buffers : std::vector<Buffer>{}) {
            line(formatted("wrong |= check_moats(\"the canaries beside {0}\", {0}, {1});",
                           buffer.name, buffer.bytes));
        }
    }

    const std::string& text() const { return text_; }

private:
    void line(const std::string& statement) { text_ += formatted("    {}\n", statement); }

    // Declares the lambda, unless one just like it has been.
    std::string value_name(BufferId buffer, const Source& source, u64 count,
                           std::string_view suffix) {
        const std::string lambda = value_lambda(source, plan_.buffers[buffer].type, count);
        if (const std::string* const earlier = find_named(lambdas_, lambda)) {
            return *earlier;
        }
        std::string name = formatted("{}_{}", names_[buffer], suffix);
        line(formatted("const auto {} = {};", name, lambda));
        lambdas_.emplace_back(lambda, name);
        return name;
    }

    void add(const Fill& fill) {
        const std::string& name = names_[fill.buffer];
        const std::string value = value_name(fill.buffer, fill.source, fill.count,
                                             contains(filled_, name) ? "written" : "before");
        filled_.push_back(name);
        if (fill.side == Side::device) {
            line(formatted("fill<<<2048, 256>>>({}, {}, {});", name, fill.count, value));
            return;
        }
        line("SETUP(cudaDeviceSynchronize());");
        line(formatted("for (size_t i = 0; i < {}; ++i) {}[i] = {}(i);", fill.count, name, value));
    }

    std::string argument_text(const Argument& argument) {
        return std::visit(
            [&]<class Held>(const Held& held) -> std::string {
                if constexpr (std::is_same_v<Held, BufferAddress>) {
                    return names_[held.buffer];
                } else if constexpr (std::is_same_v<Held, TallyAddress>) {
                    line("Tally* tallies;");
                    line("SETUP(cudaMalloc(&tallies, kTallyStripes * sizeof(Tally)));");
                    line("SETUP(cudaMemset(tallies, 0, kTallyStripes * sizeof(Tally)));");
                    return "tallies";
                } else if constexpr (std::is_same_v<Held, Pattern>) {
                    return pattern_literal(held);
                } else if constexpr (std::is_same_v<Held, std::vector<u8>>) {
                    return "Bytes" + list_literal(held);
                } else if constexpr (std::is_same_v<Held, AbsentThread>) {
                    return "~0UL";
                } else if constexpr (std::is_same_v<Held, std::nullptr_t>) {
                    return "(void*)nullptr";
                } else {
                    return formatted("{}{}", held,
                                     std::is_same_v<Held, u64>   ? "UL"
                                     : std::is_same_v<Held, u32> ? "U"
                                                                 : "");
                }
            },
            argument);
    }

    void add(const Launch& launch) {
        std::vector<std::string> addresses;
        for (const Argument& argument : launch.arguments) {
            line(formatted("auto argument{} = {};", addresses.size(), argument_text(argument)));
            addresses.push_back(formatted("&argument{}", addresses.size()));
        }
        const auto& [grid, block, shared_bytes, grouping] = launch.shape;
        line(formatted("void* arguments[] = {{{}}};", joined(addresses, ", ")));
        line("SETUP(cudaDeviceSynchronize());");
        const std::string kernel = "(void*)" + launch.kernel;
        const std::string shape = formatted("dim3({}, {}, {}), dim3({}, {}, {})", grid.x, grid.y,
                                            grid.z, block.x, block.y, block.z);
        if (shared_bytes != 0) {
            line(formatted(
                "TEST(cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {}));",
                kernel, shared_bytes));
        }
        if (grouping == Grouping::cluster) {
            line(formatted(
                "cudaFuncSetAttribute({}, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);",
                kernel));
            line("cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};");
            line(formatted("cluster.val.clusterDim = {{{}, 1, 1}};", grid.x));
            line(formatted("const cudaLaunchConfig_t config{{{}, 0, 0, &cluster, 1}};", shape));
            line(formatted("TEST(cudaLaunchKernelExC(&config, {}, arguments));", kernel));
        } else {
            line(formatted("TEST(cudaLaunch{}Kernel({}, {}, arguments{}));",
                           grouping == Grouping::cooperative ? "Cooperative" : "", kernel, shape,
                           shared_bytes != 0 ? formatted(", {}", shared_bytes) : ""));
        }
        line("TEST(cudaDeviceSynchronize());");
    }

    // The declarations have its source.
    void add(const Compile& /*compile*/) {}

    void add(const Prefetch& prefetch) {
        const bool to_host = prefetch.to == Side::host;
        const std::string start =
            formatted("TEST(cudaMemPrefetchAsync({}, {}, ", names_[prefetch.buffer],
                      plan_.buffers[prefetch.buffer].bytes);
        text_ += formatted("#if CUDART_VERSION >= 13000\n    {0}{{cudaMemLocationType{1}, 0}}, "
                           "0));\n#else\n    {0}{2}));\n#endif\n",
                           start, to_host ? "Host" : "Device", to_host ? "cudaCpuDeviceId" : "0");
    }

    void add(const LibraryCall& call) {
        line("SETUP(cudaDeviceSynchronize());\n");
        if (call.library() != "cufft") {
            line(formatted("{}Handle_t handle;", call.library()));
            line(formatted("SETUP({}Create(&handle));", call.library()));
        }
        for (const std::string& statement : std::visit(
                 [&](const auto& routine) { return print(routine, names_); }, call.routine)) {
            line(statement);
        }
        line("TEST(cudaDeviceSynchronize());\n");
    }

    void add(const Verify& verify) {
        const std::string& name = names_[verify.buffer];
        const std::string value =
            value_name(verify.buffer, verify.expected, verify.count, "expected");
        if (verify.side == Side::device) {
            line(formatted("wrong |= check(\"{0}\", {0}, {1}, {2});", name, verify.count, value));
            return;
        }
        line("TEST(cudaDeviceSynchronize());");
        line(formatted(
            "for (size_t i = 0; i < {0} && !wrong; ++i)\n        if ((wrong = {1}[i] != {2}(i)))\n"
            "            printf(\"{1}[%zu]: expected 0x%lx, actual 0x%lx\\n\", i, {2}(i), "
            "u64({1}[i]));",
            verify.count, name, value));
    }

    void add(const VerifyThreadSums& verify) {
        const Tally sums = index_sums(0, static_cast<i64>(verify.threads));
        text_ += formatted(R"(    Tally seen[kTallyStripes];
    SETUP(cudaMemcpy(seen, tallies, sizeof seen, cudaMemcpyDeviceToHost));
    u64 count = 0, low = 0, high = 0, squares = 0;
    for (const Tally& part : seen)
        count += part.count, low += part.low_word_sum, high += part.high_word_sum, squares += part.square_sum;
    printf("threads: expected {0}, actual %lu\n", count);
    wrong = count != {0}UL || low != {1}UL || high != {2}UL || squares != {3}UL;
)",
                           sums.count, sums.low_word_sum, sums.high_word_sum, sums.square_sum);
    }

    template <class Other> void add(const Other& /*action*/) {
        throw std::logic_error("this step cannot be printed");
    }

    const Plan& plan_;
    BufferNames names_;
    std::vector<std::string> filled_;
    Named<std::string> lambdas_;
    std::string text_;
};

} // namespace

std::string step_statements(const Plan& plan) {
    return StepPrinter(plan).text();
}

} // namespace culimit
