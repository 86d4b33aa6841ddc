#include "output/repro/miscompile.h"

#include "model/compiler/kernel_source.h"
#include "model/compiler/wrong_results.h"
#include "model/result/hunt_record.h"

#include <cmath>

namespace culimit {
namespace {

using compiler::Form;

struct LanguageRule {
    std::vector<std::string_view> families;
    // Each is empty where the language needs none.
    std::string_view cpp;
    std::string_view ptx;
};

const std::vector<LanguageRule>& language_rules() {
    static const std::vector<LanguageRule> rules{
        {{"neg", "add", "sub", "abs", "mul", "mad", "mul_wide", "carry"},
         "Arithmetic that could overflow is done on unsigned types, which wrap.",
         "Integer instructions without .sat wrap at the width of their type."},
        {{"neg", "add", "sub", "abs", "mul", "mad", "convert", "extend"},
         "A conversion to a signed type keeps the low bits (C++20, and nvcc before it).",
         ""},
        {{"convert", "extend", "clamp", "pack"},
         "",
         "cvt extends by the source's type and keeps the low bits, or with .sat clamps."},
        {{"shift", "funnel"},
         "Every shift is by less than the width of its type.",
         "A shift by more than the width of the type is clamped to the width."},
        {{"sat", "video", "simd", "mul_hi", "mul24"},
         "",
         "A result with .sat is the exact value, clamped to the range of its type."},
        {{"mul24"},
         "__mul24 gives the low 32 bits of the product of its operands' low 24 bits.",
         "mul24 multiplies the low 24 bits of its operands into 48 bits."},
        {{"div"}, "No divisor is 0 or -1.", "No divisor is 0 or -1."},
        {{"field"}, "", "The position and the length of each field are at most 255."},
        {{"carry"}, "", "Each carry is read by the instruction after the one that sets it."},
        {{"control"},
         "Every loop ends within 7 turns, before its second exit is taken.",
         "Every loop ends within 7 turns, before its second exit is taken."},
        {{"local", "shared", "global"},
         "Every access is aligned and within bounds, and a barrier orders those of two threads.",
         "Every access is aligned and within bounds, and a barrier orders those of two threads."},
        {{"shuffle", "vote", "reduce"},
         "All lanes of the warp take part in each of its operations.",
         "All lanes of the warp take part in each of its operations."}};
    return rules;
}

// A test of `got`. Any NaN is as good as another.
std::string test_of_right(i128 answer, const compiler::Type& type, int shift = 0) {
    if (const compiler::Type* const half = type.element) {
        return test_of_right(half->wrap(answer), *half) + " && " +
               test_of_right(half->wrap(answer >> half->bits), *half, half->bits);
    }
    const std::string part = shift != 0 ? formatted("got >> {}", shift) : "got";
    return type.is_real() && std::isnan(widened(answer, type))
               ? formatted("({} & {:#x}) > {:#x}", part, type.bits_of(-1) >> 1,
                           narrowed(largest_finite(type), type) +
                               (&type == &compiler::kE4m3 ? 0 : 1))
               : formatted("({} & {:#x}) == {:#x}", part, type.bits_of(-1) | 0xff,
                           type.bits_of(answer));
}

std::string argument_of(i128 value, const compiler::Type& type) {
    return &type == &compiler::kF32 || &type == &compiler::kF64
               ? formatted("__builtin_bit_cast({}, {:#x}{})", type.cpp, value,
                           type.bits == 64 ? "ull" : "u")
               : literal_text(value, type);
}

std::string main_of(const compiler::Program& program, compiler::ResultPlace place) {
    using compiler::kThreads;
    const compiler::Evaluation traced(program, true);
    const u64 thread = place.input % kThreads;
    std::string fills;
    std::string arguments;
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        const compiler::Type& type = *program.statements[at].operation->result;
        const std::span values =
            std::span(traced.values[at]).subspan(place.input - thread, kThreads);
        const u64 row = traced.layout.places[at];
        const Form form = program.statements[at].form();
        if (form == Form::input && std::ranges::count(values, values[0]) != kThreads) {
            std::vector<std::string> words;
            std::ranges::transform(values, std::back_inserter(words),
                                   [&](i128 one) { return formatted("{:#x}", type.bits_of(one)); });
            fills +=
                formatted("    const unsigned long long v{0}[] = {{{1}}};\n    memcpy(rows[{2}], "
                          "v{0}, sizeof v{0});\n",
                          at, joined(words, ", "), row);
        } else if (form == Form::input) {
            fills += formatted("    for (auto& v{0} : rows[{1}]) v{0} = {2};\n", at, row,
                               literal_text(values[thread], type));
        }
    }
    for (const std::size_t at : traced.layout.parameters) {
        arguments += ", " + argument_of(traced.values[at][place.input],
                                        *program.statements[at].operation->result);
    }
    arguments +=
        joined(std::vector(traced.layout.fillers, formatted(", {}", compiler::kFiller)), "");
    if (program.uses(compiler::Space::global)) {
        fills +=
            formatted("    for (int at = 0; at < {}; ++at) ((char*)&rows[{}])[at] = {};\n",
                      kThreads * compiler::kOwnBytes, traced.layout.rows, compiler::kGlobalByte);
    }
    const compiler::Type& type = *program.statements[place.output].operation->type;
    const i128 answer = traced.answer(place.output, place.input);
    return formatted(
        R"(int main() {{
    static unsigned long long rows[{0}][{1}];
{2}    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    {3}<<<1, {1}>>>(all, 1{4});
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[{5}][{6}];
    const bool is_right = {7};
    printf("expected {8:#x}, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}}
)",
        traced.layout.words / kThreads, kThreads, fills, compiler::kernel_name(0), arguments,
        traced.layout.places[place.output], thread, test_of_right(answer, type),
        type.bits_of(answer));
}

} // namespace

std::vector<std::string> rules_behind(const compiler::Program& program) {
    const bool is_cpp = program.language == compiler::Language::cpp;
    std::vector<std::string> rules{
        is_cpp ? "Each intrinsic and function has the result that the CUDA "
                 "Math API gives it, for any operands."
               : "The PTX ISA gives each instruction one result for any operands."};
    for (const compiler::Statement& statement : program.statements) {
        const std::string_view family = statement.operation->family;
        for (const auto& [families, cpp, ptx] : language_rules()) {
            if (const std::string_view rule = is_cpp ? cpp : ptx;
                contains(families, family) && !rule.empty()) {
                add_missing(rules, {std::string(rule)});
            }
        }
        if (statement.operation->type->is_real()) {
            add_missing(rules,
                        {"Each floating-point operation is rounded once, as IEEE 754 says. The "
                         "bits of a NaN are not compared."});
        }
    }
    return rules;
}

Reproducer print_miscompile_reproducer(const compiler::Program& program, const Observation& seen,
                                       std::string_view title, int architecture) {
    Reproducer made{.nvcc_arguments = {"-std=c++17", architecture_option(architecture),
                                       std::string(compiler::kUnfused), "-w", "repro.cu", "-o",
                                       "repro"}};
    made.crashes_compiler = seen.outcome == Outcome::crash;
    const compiler::WrongResults results = all_results(program);
    const auto named = compiler::ResultPlace::at(static_cast<u64>(seen.first_bad.value_or(0)));
    const bool is_named =
        std::ranges::count(results, named.output, [](const auto& one) { return one.first; }) != 0;
    const std::string_view workaround = detail_text(seen.details, kWorkaroundDetail);
    made.source = formatted(
        "{}// The answer is well defined:\n//   {}\n{}#include <cstdio>\n#include "
        "<cstring>\n\n{}\n{}",
        header_comment(title, made), joined(rules_behind(program), "\n//   "),
        workaround.empty() ? "" : formatted("// Workaround: {}.\n", as_comment(workaround)),
        compiler::unit_source({&program, 1}),
        main_of(program, is_named ? named : compiler::ResultPlace{results.front().first, 0}));
    return made;
}

} // namespace culimit
