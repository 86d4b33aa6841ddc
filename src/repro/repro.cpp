#include "repro/repro.h"

#include "compiler/trial_sheet.h"
#include "executor/index_sums.h"
#include "libraries/call.h"
#include "repro/formulas.h"
#include "repro/snippets.h"

namespace culimit {
namespace {

constexpr std::string_view kEnding = R"(    puts(wrong ? "WRONG" : "all right");
    return wrong;
}
)";

// The statements of main, a step at a time.
class StepPrinter {
public:
    explicit StepPrinter(const Plan& plan) : plan_(plan) {
        for (const Buffer& buffer : plan.buffers) {
            // Patterns are bits, whatever the kernel takes them for.
            const std::string type = plan.library().empty()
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
                } else if constexpr (std::is_same_v<Held, CensusAddress>) {
                    line("Tally* tallies;");
                    line("SETUP(cudaMalloc(&tallies, kTallyStripes * sizeof(Tally)));");
                    line("SETUP(cudaMemset(tallies, 0, kTallyStripes * sizeof(Tally)));");
                    return "tallies";
                } else if constexpr (std::is_same_v<Held, Pattern>) {
                    return pattern_literal(held);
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
        const auto& [grid, block] = launch.shape;
        line(formatted("void* arguments[] = {{{}}};", joined(addresses, ", ")));
        line("SETUP(cudaDeviceSynchronize());");
        line(formatted(
            "TEST(cudaLaunchKernel((void*){}, dim3({}, {}, {}), dim3({}, {}, {}), arguments));",
            launch.kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z));
        line("TEST(cudaDeviceSynchronize());");
    }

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

    void add(const VerifyCensus& census) {
        const Tally sums = index_sums(0, static_cast<i64>(census.threads));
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

std::string declarations_of(const Plan& plan) {
    std::vector<std::string> files;
    for (const Launch* const launch : plan.all<Launch>()) {
        // A kernel is named after its file, and then its variant.
        const std::string file = launch->kernel.substr(0, launch->kernel.rfind('_')) + ".cuh";
        if (file != "vector_add.cuh") {
            files.emplace_back("gpu_primitives.cuh");
        }
        files.push_back(file);
    }
    if (!plan.buffers.empty()) {
        files.emplace_back("pattern.cuh");
    }
    const std::string own = plan.library().empty() ? kernel_sources(files) : formula_helpers(plan);
    return plan.buffers.empty()
               ? own
               : formatted("{}\n{}\n{}", own, allocation_helper(plan), checking_helpers(plan));
}

std::string includes_of(const Plan& plan, std::vector<std::string>& nvcc_arguments) {
    std::string text = "#include <cstdio>\n#include <cstdlib>\n";
    if (!plan.all<LibraryCall>().empty()) {
        const ElementType type = plan.buffers.front().type;
        text += size_of(type) != 2         ? ""
                : type == ElementType::f16 ? "#include <cuda_fp16.h>\n"
                                           : "#include <cuda_bf16.h>\n";
        text += formatted("#include <{}{}.h>\n", plan.library(),
                          plan.library() == "cublas" ? "_v2" : "");
        nvcc_arguments.push_back(formatted("-l{}", plan.library()));
    }
    if (plan.guard == Guard::end || plan.guard == Guard::start) {
        text += "#include <cuda.h>\n";
        nvcc_arguments.emplace_back("-lcuda");
    }
    return text;
}

std::string trial_program(const Trial& trial, std::optional<u64> slot) {
    const TrialSheet sheet(trial);
    const auto first_defined = static_cast<u64>(
        std::find(sheet.defined().begin(), sheet.defined().end(), 1) - sheet.defined().begin());
    const TrialSheet::Excerpt excerpt =
        sheet.excerpt(std::min(slot.value_or(first_defined), trial.slots() - 1));
    return formatted(R"({0}
__device__ long operands[] = {{{1}}};
__device__ {2} result;
__global__ void evaluate() {{ result = {3}; }}

int main() {{
{4}
    evaluate<<<1, 1>>>();
    SETUP(cudaGetLastError());
    {2} actual;
    const {2} expected = ({2}){5};
    TEST(cudaMemcpyFromSymbol(&actual, result, sizeof actual));
    printf("{6}: expected %ld, actual %ld\n", long(expected), long(actual));
    const int wrong = actual != expected;
)",
                     excerpt.functions, excerpt.operands, excerpt.type, excerpt.expression,
                     version_statements({}), excerpt.answer, excerpt.description);
}

// A backslash at its end would make the next line a comment too.
std::string as_comment(std::string_view text) {
    std::string comment = printable(text);
    std::replace(comment.begin(), comment.end(), '\\', '/');
    return comment;
}

} // namespace

Reproducer print_reproducer(const ReproRequest& request) {
    const Plan& plan = request.plan;
    Reproducer made{.nvcc_arguments = {"-std=c++17",
                                       request.architecture != 0
                                           ? formatted("-arch=sm_{}", request.architecture)
                                           : "-arch=native",
                                       "--extended-lambda", "repro.cu", "-o", "repro"}};
    const std::string includes = includes_of(plan, made.nvcc_arguments);
    const std::vector<const RunTrial*> trials = plan.all<RunTrial>();
    const std::string program =
        !trials.empty()
            ? trial_program(trials.front()->trial, request.slot)
            : formatted("{}\nint main() {{\n{}\n    int wrong = 0;\n{}", declarations_of(plan),
                        version_statements(plan.library()), StepPrinter(plan).text());
    made.source = formatted("// {}\n// Build: nvcc {}\n// It exits 0 if all is right, 1 if not, "
                            "and 2 if it could not be set up.\n{}\n{}\n{}{}",
                            as_comment(request.title), joined(made.nvcc_arguments, " "), includes,
                            status_macros(), program, kEnding);
    return made;
}

} // namespace culimit
