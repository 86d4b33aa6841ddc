#include "output/repro/users_kernel.h"

#include "model/user_kernel/formulas.h"
#include "output/repro/snippets.h"

#include <span>
#include <sstream>

namespace culimit {
namespace {

// Each with one dash or two, and any value.
constexpr std::array kOptionsOfNvcc{"std",
                                    "arch",
                                    "gpu-architecture",
                                    "use_fast_math",
                                    "fmad",
                                    "ftz",
                                    "prec-div",
                                    "prec-sqrt",
                                    "maxrregcount",
                                    "G",
                                    "device-debug",
                                    "restrict",
                                    "extra-device-vectorization",
                                    "ptxas-options",
                                    "Xptxas"};

constexpr std::string_view kRuleChecking = R"(#define EACH_INDEX(i, count) \
    for (i64 i = blockIdx.x * 256L + threadIdx.x; i < count; i += gridDim.x * 256L)
template <class Rule, class Bits> __global__ void fill(Bits* data, i64 count, Formulas formulas) {
    EACH_INDEX(i, count) data[i] = Rule::before(formulas, i);
}

__device__ unsigned long long found[2];  // how many are wrong, and the first
template <class Rule, class Bits>
__global__ void compare(Bits* data, i64 count, Formulas formulas, Tolerance tolerance) {
    EACH_INDEX(i, count) if (!Rule::is_right(formulas, tolerance, i, data[i]))
        atomicAdd(found, 1), atomicMin(found + 1, i);
}
template <class Rule, class Bits> __global__ void show(Bits* data, i64 i, Formulas formulas) {
    printf("expected 0x%lx, actual 0x%lx\n", u64(Rule::expected(formulas, i)), u64(data[i]));
}
template <class Rule, class Bits>
int check(const char* name, Bits* data, i64 count, Formulas formulas, Tolerance tolerance) {
    unsigned long long wrong[2] = {0, u64(count)};
    SETUP(cudaMemcpyToSymbol(found, wrong, sizeof wrong));
    compare<Rule><<<2048, 256>>>(data, count, formulas, tolerance);
    SETUP(cudaGetLastError());
    SETUP(cudaMemcpyFromSymbol(wrong, found, sizeof wrong));
    if (wrong[0] == 0) return 0;
    printf("%s: %llu of %ld are wrong, the first at %llu: ", name, wrong[0], count, wrong[1]);
    show<Rule><<<1, 1>>>(data, wrong[1], formulas);
    SETUP(cudaDeviceSynchronize());
    return 1;
}
)";

constexpr std::string_view kHostMoatCheck =
    R"(int check_moats(const char* name, const void* data, size_t bytes, u8 canary) {
    static u8 moats[2 * kMoat];
    SETUP(cudaMemcpy(moats, (const u8*)data - kMoat, kMoat, cudaMemcpyDeviceToHost));
    SETUP(cudaMemcpy(moats + kMoat, (const u8*)data + bytes, kMoat, cudaMemcpyDeviceToHost));
    size_t changed = 0;
    for (u8 byte : moats) changed += byte != canary;
    if (changed != 0) printf("%s: %zu bytes beside it were overwritten\n", name, changed);
    return changed != 0;
}
)";

std::string_view option_name(std::string_view option) {
    option.remove_prefix(std::min(option.find_first_not_of('-'), option.size()));
    return option.substr(0, option.find('='));
}

std::string macro_lines(const Program& program) {
    std::string lines;
    for (const std::string& option : program.options) {
        if (option.starts_with("-D") || option.starts_with("--define-macro=")) {
            const std::string macro = option.substr(option[1] == 'D' ? 2 : option.find('=') + 1);
            const std::size_t equals = macro.find('=');
            lines += formatted("#define {} {}\n", macro.substr(0, equals),
                               equals == std::string::npos ? "1" : macro.substr(equals + 1));
        }
    }
    return lines;
}

std::string without_line_directives(const std::string& text) {
    std::istringstream lines(text);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        kept += line.starts_with("#line ") ? "" : line + '\n';
    }
    return kept;
}

std::string formulas_statement(const KernelCall& call, const UserFormula& formula) {
    std::vector<std::string> salts;
    for (const u64 salt : std::span(formula.words).first(call.arguments.size())) {
        salts.push_back(formatted("{:#x}UL", salt));
    }
    std::string values;
    for (const auto& [name, value] : call.values) {
        values += std::visit(
            [&name = name](const auto& held) { return formatted(", /* {} */ {}", name, held); },
            value);
    }
    return formatted("    const Formulas formulas{{{{}}, {{{}}}{}}};\n", joined(salts, ", "),
                     values);
}

struct Statements {
    std::string before;
    std::vector<std::string> addresses;
    std::string checks;
};

void add_buffer(const Plan& plan, std::size_t at, Statements& statements) {
    const KernelArgument& buffer = plan.call->arguments[at];
    const std::string name = "d_" + buffer.name;
    const u64 bytes = *buffer.count * size_of(buffer.type);
    statements.before +=
        formatted("    u{0}* {1} = allocate<u{0}>({2});\n", 8 * size_of(buffer.type), name, bytes);
    statements.addresses.push_back("&" + name);
    if (plan.guard == Guard::canary) {
        // An ordinary number in every type, and unlike that of the buffer that it may be copied
        // from.
        const u64 canary = 0xc1 + 2 * (at % 8);
        statements.before +=
            formatted("    SETUP(cudaMemset((u8*){} - kMoat, {:#x}, {} + 2 * kMoat));\n", name,
                      canary, bytes);
        statements.checks += formatted("    wrong |= check_moats(\"{}\", {}, {}, {:#x});\n",
                                       buffer.name, name, bytes, canary);
    }
    const std::vector<const Fill*> fills = plan.all<Fill>();
    if (std::any_of(fills.begin(), fills.end(), [&](const Fill* fill) {
            return plan.buffers[fill->buffer].name == buffer.name;
        })) {
        statements.before += buffer.has_formula()
                                 ? formatted("    fill<Rule{}><<<2048, 256>>>({}, {}, formulas);\n",
                                             at, name, *buffer.count)
                                 : formatted("    SETUP(cudaMemset({}, 0, {}));\n", name, bytes);
    }
}

std::string run_statements(const Plan& plan) {
    const KernelCall& call = plan.call.value();
    Statements statements;
    for (const Fill* const fill : plan.all<Fill>()) {
        if (const UserFormula* const formula = std::get_if<UserFormula>(&fill->source)) {
            statements.before = formulas_statement(call, *formula);
        }
    }
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        const KernelArgument& argument = call.arguments[at];
        if (argument.count) {
            add_buffer(plan, at, statements);
            continue;
        }
        statements.before += formatted(
            "    u{} argument{} = {:#x};  // the {} {}\n", 8 * size_of(argument.type), at,
            argument.bits, name_of(argument.type), value_text(argument.type, argument.bits));
        statements.addresses.push_back(formatted("&argument{}", at));
    }
    for (const Verify* const verify : plan.all<Verify>()) {
        const auto& [at, words, tolerance] = std::get<UserFormula>(verify->expected);
        statements.checks += formatted(
            "    wrong |= check<Rule{0}>(\"{1}\", d_{1}, {2}, formulas, {{{3:#}, {4:#}, {5}}});\n",
            at, call.arguments[at].name, verify->count, tolerance.absolute, tolerance.relative,
            tolerance.equal_nan);
    }
    const auto& [grid, block, shared_bytes, grouping] = plan.all<Launch>().front()->shape;
    return formatted(
        R"({}    void* arguments[] = {{{}}};
    SETUP(cudaDeviceSynchronize());
{}    TEST(cudaLaunchKernel(kernel, dim3({}, {}, {}), dim3({}, {}, {}), arguments, {}));
    TEST(cudaDeviceSynchronize());
    int wrong = 0;
{})",
        statements.before,
        statements.addresses.empty() ? "nullptr" : joined(statements.addresses, ", "),
        shared_bytes == 0 ? ""
                          : formatted("    TEST(cudaFuncSetAttribute(kernel, "
                                      "cudaFuncAttributeMaxDynamicSharedMemorySize, {}));\n",
                                      shared_bytes),
        grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, statements.checks);
}

} // namespace

std::string users_kernel_program(const Plan& plan) {
    const KernelCall& call = plan.call.value();
    const bool has_formulas = !formula_kernels(call).empty();
    std::string helpers = kernel_sources(has_formulas ? std::vector<std::string>{"formula.cuh"}
                                                      : std::vector<std::string>{});
    if (has_formulas) {
        // Not inlined, so that a formula is rounded in one way where it fills and where it checks.
        helpers += formatted(
            "{}\n{}",
            without_line_directives(formula_declarations(call, "__device__ __noinline__")),
            kRuleChecking);
    }
    if (!plan.buffers.empty()) {
        helpers += formatted("\n{}{}", allocation_helper(plan),
                             plan.guard == Guard::canary ? kHostMoatCheck : "");
    }
    const SourceFile& source = call.program->files.front();
    return formatted(R"(#include <cmath>
#include <cstdint>
#include <cstring>

namespace repro {{

{}
int run(const void* kernel) {{
{}
{}{}
}} // namespace repro

#undef REQUIRE
#undef SETUP
#undef TEST
// The kernel's own file follows.
{}#define main main_of_the_source
#line 1 "{}"
{}#undef main

int main() {{ return repro::run((const void*){}); }}
)",
                     helpers, version_statements({}), run_statements(plan), closing_statements(),
                     macro_lines(*call.program), source.path, source.text, call.entry);
}

void add_users_options(const Program& program, Reproducer& reproducer) {
    std::vector<std::string>& arguments = reproducer.nvcc_arguments;
    for (const std::string& option : program.options) {
        const std::string_view name = option_name(option);
        if (contains(kOptionsOfNvcc, name)) {
            std::erase_if(arguments, [&](const std::string& earlier) {
                return option_name(earlier) == (name == "gpu-architecture" ? "arch" : name);
            });
            arguments.push_back(option);
        }
    }
    for (const SourceFile& header : std::span(program.files).subspan(1)) {
        reproducer.headers.push_back({std::string(kSourceFolder) + header.path, header.text});
    }
    if (!reproducer.headers.empty()) {
        arguments.push_back(formatted("-I{}", kSourceFolder));
    }
}

} // namespace culimit
