#include "output/repro/loads.h"

#include "model/plan/burn.h"
#include "model/plan/memory_patterns.h"
#include "output/repro/snippets.h"
#include "worker/libraries/call.h"

namespace culimit {
namespace {

constexpr std::string_view kLoadHelpers = R"(Tally* tallies;
ErrorLog* errors;
void start_check() {
    SETUP(cudaMemset(tallies, 0, kTallyStripes * sizeof(Tally)));
    SETUP(cudaMemset(errors, 0, sizeof(ErrorLog)));
}
int found_wrong(const char* name, u64 elements) {
    Tally seen[kTallyStripes];
    LoggedError one;
    TEST(cudaGetLastError());
    TEST(cudaMemcpy(seen, tallies, sizeof seen, cudaMemcpyDeviceToHost));
    TEST(cudaMemcpy(&one, errors->errors, sizeof one, cudaMemcpyDeviceToHost));
    u64 count = 0, mismatches = 0;
    for (const Tally& part : seen) count += part.count, mismatches += part.mismatches;
    SETUP(count != elements);
    if (mismatches != 0)
        printf("%s: %lu of %lu are wrong, such as %ld: expected 0x%lx, actual 0x%lx\n", name,
               mismatches, count, one.index, one.expected, one.actual);
    return mismatches != 0;
}
)";

constexpr std::string_view kSweep = R"(int sweep(u64* memory, unsigned blocks, Sweep what) {
    start_check();
    sweep_memory<<<blocks, kSpanBlock>>>((Chunk*)memory, what, tallies, errors);
    return found_wrong("memory", what.checks ? what.end - what.first : 0);
}
)";

std::string pattern_literal(const WordPattern& pattern) {
    return formatted("{{{:#x}, {:#x}, {:#x}, {}, {:#x}, {:#x}}}", pattern.salt, pattern.keep,
                     pattern.address, pattern.stride, pattern.walkers, pattern.flip);
}

std::string step_statement(const MemoryStep& step) {
    if (const Sweep* const sweep = std::get_if<Sweep>(&step)) {
        return formatted("wrong = wrong || sweep(memory, {}, {{{}, {}, {}, {}, {}, {}, {}}});",
                         shape_of(*sweep).grid.x, sweep->first, sweep->end, sweep->checks,
                         pattern_literal(sweep->held), sweep->writes, pattern_literal(sweep->next),
                         sweep->descending);
    }
    if (const Move* const move = std::get_if<Move>(&step)) {
        return formatted("TEST(cudaMemcpy(memory + {}, memory + {}, {}, cudaMemcpyDefault));",
                         move->to, move->from, 8 * move->words);
    }
    return formatted("this_thread::sleep_for(chrono::duration<double>({}));",
                     std::get<Hold>(step).seconds);
}

// Of the first pass.
Statements memory_statements(const MemoryTest& test) {
    Statements lines;
    for (const PatternSteps& pattern : patterns_of(test, 0, 0)) {
        lines.push_back(formatted("// {}", name_of(pattern.pattern)));
        for (const MemoryStep& step : pattern.steps) {
            lines.push_back(step_statement(step));
        }
    }
    return lines;
}

std::string launch_of(const KernelLaunch& launch) {
    const Dim3& grid = launch.shape.grid;
    const Dim3& block = launch.shape.block;
    return formatted("{}<<<dim3({}, {}), dim3({}, {}, {})>>>", launch.kernel, grid.x, grid.y,
                     block.x, block.y, block.z);
}

std::string burn_setup(const Burn& burn) {
    const Correlation correlation = correlate(burn);
    const auto& [rows, columns, terms] = burn.product;
    const CirculantOperand a = operand_of(burn, rows);
    return formatted(R"(    const Circulant product{{{{{0}, {1}U}}, {{{2}, {3}U}}, {4}}};
    const u32 k = product.terms;
    vector<i64> numbers(2 * k);
    for (u32 term = 0; term < k; ++term) {{
        numbers[term] = term == 0 ? {5} : sequence_number({6:#x}, term, {7}, false);
        numbers[k + term] = sequence_number(~{6:#x}UL, term, {7}, true);
    }}
    vector<{8}> exact(k);
    for (u32 lag = 0; lag < k; ++lag) {{
        i64 sum = 0;
        for (u32 term = 0; term < k; ++term) sum += numbers[(term + lag) % k] * numbers[k + term];
        exact[lag] = sum;
    }}
    SETUP(cudaMemcpy(sequences, numbers.data(), 2 * k * sizeof(i64), cudaMemcpyDefault));
    SETUP(cudaMemcpy(answers, exact.data(), k * sizeof exact[0], cudaMemcpyDefault));
    {9}((u8*)A, {{product.rows, k, {11}, Encoding({12}), {13}}}, (i64*)sequences);
    {10}((u8*)B, {{product.columns, k, {11}, Encoding({12}), {13}}}, (i64*)sequences + k);
{14})",
                     rows.count, rows.salt, columns.count, columns.salt, terms, correlation.left[0],
                     burn.salt, correlation.largest, type_in_source(result_type(burn.type)),
                     launch_of(fill_launch_of(a)), launch_of(fill_launch_of(operand_of(burn, columns))),
                     a.terms_adjacent, static_cast<u32>(a.encoding), a.log2_element_size,
                     burn.engine == Engine::cublas
                         ? "    cublasHandle_t handle;\n    SETUP(cublasCreate(&handle));\n"
                         : "");
}

Statements burn_statements(const Burn& burn, const BufferNames& names) {
    Statements lines;
    for (const i32 scale : kBurnScales) {
        lines.emplace_back("if (!wrong) {");
        const std::string_view cast = uses_tensor_cores(burn.type) ? "(u32*)" : "";
        Statements product =
            burn.engine == Engine::cublas
                ? print(gemm_of(burn, scale), names)
                : Statements{formatted("{0}({1}A, {1}B, C, product, {2});",
                                       launch_of(product_launch_of(burn)), cast, scale)};
        product.insert(product.begin(), "start_check();");
        product.insert(
            product.end(),
            {formatted("{}(C, product, answers, {}, 0, tallies, errors);",
                       launch_of(check_launch_of(burn)), scale),
             "wrong = found_wrong(\"C\", u64(product.rows.count) * product.columns.count);"});
        for (const std::string& line : product) {
            lines.push_back("    " + line);
        }
        lines.emplace_back("}");
    }
    if (burn.pulse_s > 0) {
        lines.push_back(
            formatted("while (int(seconds() / {}) % 2 != 0) this_thread::yield();", burn.pulse_s));
    }
    return lines;
}

} // namespace

std::string load_program(const Plan& plan, const Load& load) {
    std::vector<std::string> files{"gpu_primitives.cuh"};
    BufferNames names;
    std::string setup;
    for (const Buffer& buffer : plan.buffers) {
        const bool is_16_bit = size_of(buffer.type) == 2;
        setup += formatted("    auto* {} = allocate<{}>({});\n", names.emplace_back(buffer.name),
                           is_16_bit              ? "u16"
                           : is_real(buffer.type) ? type_in_source(buffer.type)
                                                  : "u64",
                           buffer.bytes);
    }
    Statements turn;
    if (const std::optional<Burn>& burn = load.burn) {
        files.emplace_back("circulant_kernels.cuh");
        if (burn->engine != Engine::cublas) {
            files.emplace_back(uses_tensor_cores(burn->type) ? "multiply_tensor.cuh"
                                                             : "multiply.cuh");
        }
        setup += burn_setup(*burn);
        turn = burn_statements(*burn, names);
    }
    if (load.memory) {
        files.emplace_back("sweep.cuh");
        const Statements sweeps = memory_statements(*load.memory);
        turn.insert(turn.end(), sweeps.begin(), sweeps.end());
    }
    return formatted(R"(#include <chrono>
#include <thread>
#include <vector>
using namespace std;

{}
{}
{}{}
int main() {{
{}
    int wrong = 0;
    SETUP(cudaMalloc(&tallies, kTallyStripes * sizeof(Tally)));
    SETUP(cudaMalloc(&errors, sizeof(ErrorLog)));
{}    const auto start = chrono::steady_clock::now();
    const auto seconds = [&] {{ return chrono::duration<double>(chrono::steady_clock::now() - start).count(); }};
    for (u64 pass = 0; !wrong && (pass < {} || seconds() < {}); ++pass) {{
        {}
    }}
)",
                     kernel_sources(files), allocation_helper(plan), kLoadHelpers,
                     load.memory ? kSweep : "", version_statements(plan.library()), setup,
                     load.passes, load.seconds, joined(turn, "\n        "));
}

} // namespace culimit
