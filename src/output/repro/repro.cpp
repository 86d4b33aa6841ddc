#include "output/repro/repro.h"

#include "model/compiler/trial_program.h"
#include "output/repro/copies.h"
#include "output/repro/formulas.h"
#include "output/repro/loads.h"
#include "output/repro/snippets.h"
#include "output/repro/steps.h"
#include "output/repro/users_kernel.h"

namespace culimit {
namespace {

std::string declarations_of(const Plan& plan) {
    std::vector<std::string> files;
    for (const Launch* const launch : plan.all<Launch>()) {
        // A kernel is named after its file, and then its variant.
        const std::string file = launch->kernel.starts_with("use_")
                                     ? "resources.cuh"
                                     : launch->kernel.substr(0, launch->kernel.rfind('_')) + ".cuh";
        if (file != "vector_add.cuh") {
            files.emplace_back("gpu_primitives.cuh");
        }
        files.push_back(file);
    }
    if (!plan.buffers.empty()) {
        files.emplace_back("pattern.cuh");
    }
    std::string own =
        plan.all<LibraryCall>().empty() ? kernel_sources(files) : formula_helpers(plan);
    for (const Compile* const compile : plan.all<Compile>()) {
        own += compile->source;
    }
    return plan.buffers.empty()
               ? own
               : formatted("{}\n{}\n{}", own, allocation_helper(plan), checking_helpers(plan));
}

// nvcc stands in for NVRTC.
std::string_view linked_library(const Plan& plan) {
    return plan.library() == "nvrtc" ? "" : plan.library();
}

std::string includes_of(const Plan& plan, std::vector<std::string>& nvcc_arguments) {
    std::string text = "#include <cstdio>\n#include <cstdlib>\n";
    if (!linked_library(plan).empty()) {
        const ElementType type = plan.buffers.front().type;
        text += size_of(type) != 2         ? ""
                : type == ElementType::f16 ? "#include <cuda_fp16.h>\n"
                                           : "#include <cuda_bf16.h>\n";
        text += formatted("#include <{}{}.h>\n", plan.library(),
                          plan.library() == "cublas" ? "_v2" : "");
        nvcc_arguments.push_back(formatted("-l{}", plan.library()));
    }
    const std::vector<const Copy*> copies = plan.all<Copy>();
    if (plan.guard == Guard::end || plan.guard == Guard::start ||
        (!copies.empty() && !copies.front()->from)) {
        text += "#include <cuda.h>\n";
        nvcc_arguments.emplace_back("-lcuda");
    }
    return text;
}

std::string trial_program(const Trial& trial, std::optional<u64> slot) {
    const TrialProgram program(trial);
    const auto first_defined = static_cast<u64>(
        std::find(program.defined().begin(), program.defined().end(), 1) - program.defined().begin());
    const TrialProgram::Excerpt excerpt =
        program.excerpt(std::min(slot.value_or(first_defined), trial.slots() - 1));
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

std::string program_of(const Plan& plan, std::optional<u64> slot) {
    if (const std::vector<const RunTrial*> trials = plan.all<RunTrial>(); !trials.empty()) {
        return trial_program(trials.front()->trial, slot);
    }
    if (const std::vector<const Load*> loads = plan.all<Load>(); !loads.empty()) {
        return load_program(plan, *loads.front());
    }
    if (const std::vector<const Copy*> copies = plan.all<Copy>(); !copies.empty()) {
        return copy_program(plan, *copies.front());
    }
    return formatted("{}\nint main() {{\n{}\n    int wrong = 0;\n{}", declarations_of(plan),
                     version_statements(linked_library(plan)), step_statements(plan));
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
    const std::string architecture =
        request.architecture != 0 ? formatted("-arch=sm_{}", request.architecture) : "-arch=native";
    Reproducer made{.nvcc_arguments = {"-std=c++17", architecture}};
    if (request.keeps_source_lines) {
        made.nvcc_arguments.emplace_back("-lineinfo");
    }
    if (plan.call) {
        add_users_options(*plan.call->program, made);
    } else {
        made.nvcc_arguments.emplace_back("--extended-lambda");
    }
    made.nvcc_arguments.insert(made.nvcc_arguments.end(), {"repro.cu", "-o", "repro"});
    const std::string includes = includes_of(plan, made.nvcc_arguments);
    const std::string program = plan.call ? users_kernel_program(plan)
                                          : program_of(plan, request.slot) + closing_statements();
    made.source =
        formatted("// {}\n// Build: nvcc {}\n// It exits 0 if all is right, 1 if not, "
                  "and 2 if it could not be set up.\n{}\n{}\n{}",
                  as_comment(request.title), as_comment(shell_command(made.nvcc_arguments)),
                  includes, status_macros(), program);
    return made;
}

} // namespace culimit
