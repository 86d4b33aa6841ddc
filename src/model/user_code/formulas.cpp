#include "model/user_code/formulas.h"

#include "model/data/patterns.h"
#include "support/cpp_tokens.h"

namespace culimit {
namespace {

// With three blocks on a multiprocessor, the check has registers for all its loads at once.
constexpr std::string_view kKernels = R"(
extern "C" __global__ void {1}(Span span, Formulas formulas) {{
    fill_by_rule<Rule{0}>(span, formulas);
}}
extern "C" __global__ __launch_bounds__(kSpanBlock, 3) void {2}(Span span, Formulas formulas, Tally* stripes, Tolerance tolerance) {{
    verify_by_rule<Rule{0}>(span, formulas, tolerance, stripes);
}}
extern "C" __global__ void {3}(Span span, Formulas formulas, u64* expected) {{
    list_by_rule<Rule{0}>(span, formulas, expected);
}}
extern "C" __global__ void {4}(Span span, wrapped::Formulas formulas, u64* expected) {{
    list_by_rule<wrapped::Rule{0}>(span, formulas, expected);
}}
)";

// Each takes the addresses of a kernel's arguments.
constexpr std::string_view kHostFunctions = R"(
extern "C" void {1}(void** at) {{
    fill_by_rule<Rule{0}>(*(Span*)at[0], *(Formulas*)at[1]);
}}
extern "C" void {2}(void** at) {{
    verify_by_rule<Rule{0}>(*(Span*)at[0], *(Formulas*)at[1], *(Tolerance*)at[3], *(Tally**)at[2]);
}}
extern "C" void {3}(void** at) {{
    list_by_rule<Rule{0}>(*(Span*)at[0], *(Formulas*)at[1], *(u64**)at[2]);
}}
extern "C" void {4}(void** at) {{
    list_by_rule<wrapped::Rule{0}>(*(Span*)at[0], *(wrapped::Formulas*)at[1], *(u64**)at[2]);
}}
)";

constexpr std::array kJobs{"fill", "verify", "list", "wrap"};

// As kernels/formula.cuh has it.
std::string element_type(ElementType type) {
    const std::string both = formatted("<{}, u{}>", name_of(type), 8 * size_of(type));
    return !is_floating(type)          ? "Integer" + both
           : type == ElementType::f16  ? "Real<Half>"
           : type == ElementType::bf16 ? "Real<Bfloat>"
           : is_fp8(type) ? formatted("Real<Fp8<{}>>", traits_of(type).encoding.exponent_bits)
                          : formatted("Real<Native{}>", both);
}

struct FormulaFunction {
    std::string function;
    std::string place;
    std::string_view text;
    std::optional<std::size_t> hash_owner;
    bool wraps = false;
};

std::string member_function(const FormulaFunction& formula, ElementType type,
                            std::string_view specifiers) {
    return formatted(
        "    {0} {1}::Value {2}([[maybe_unused]] i64 i) const {{\n{6}{3}"
        "        return stored<{1}>((\n#line 1 \"{4}\"\n            {5}\n        ));\n    }}\n",
        specifiers, element_type(type), formula.function,
        mentions(formula.text, "hash") && formula.hash_owner
            ? formatted("        const Hash hash{{salts_[{}]}};\n", *formula.hash_owner)
            : "",
        formula.place, formula.text,
        formula.wraps ? formatted("        i %= wrap_ / (wraps_bytes_ ? {} : 1);\n", size_of(type))
                      : "");
}

std::string rule_of(const UserArgument& buffer) {
    const std::string type = element_type(buffer.type);
    const std::string input =
        formatted("InputRule<{}, Formulas, &Formulas::{}>", type, buffer.name);
    const std::string output = formatted("OutputRule<{}, Formulas, &Formulas::{}_expected_, {}>",
                                         type, buffer.name, buffer.is_tolerant());
    return buffer.expect.empty() ? input
           : buffer.fill.empty() ? output
                                 : formatted("InPlaceRule<{}, {}>", input, output);
}

} // namespace

std::string formula_kernel(std::string_view job, std::size_t argument) {
    return formatted("{}_argument_{}", job, argument);
}

std::vector<std::string> formula_kernels(const UserCall& call) {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        if (call.arguments[at].has_formula()) {
            for (const char* const job : kJobs) {
                names.push_back(formula_kernel(job, at));
            }
        }
    }
    return names;
}

std::optional<std::size_t> owner_of_hash(const std::vector<UserArgument>& arguments,
                                         std::size_t argument) {
    std::vector<std::size_t> owners;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (mentions(arguments[at].fill, "hash")) {
            owners.push_back(at);
        }
    }
    return contains(owners, argument) ? std::optional(argument)
           : owners.size() == 1       ? std::optional(owners.front())
                                      : std::nullopt;
}

std::string formula_declarations(const UserCall& call, std::string_view specifiers, bool wraps) {
    std::string text = formatted("struct Formulas : FormulaFunctions {{\n    u64 salts_[{}];\n",
                                 call.arguments.size());
    for (const auto& [name, value] : call.values) {
        text += formatted("    {} {};\n", std::holds_alternative<double>(value) ? "double" : "i64",
                          name);
    }
    text += wraps ? "    i64 wrap_;\n    i64 wraps_bytes_;\n" : "";
    std::string rules;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        const UserArgument& buffer = call.arguments[at];
        if (!buffer.fill.empty()) {
            text += member_function({buffer.name, buffer.path + ".fill", buffer.fill, at, wraps},
                                    buffer.type, specifiers);
        }
        if (!buffer.expect.empty()) {
            text += member_function({buffer.name + "_expected_", buffer.path + ".expect",
                                     buffer.expect, owner_of_hash(call.arguments, at)},
                                    buffer.type, specifiers);
        }
        if (buffer.has_formula()) {
            // No alias, since nvcc cannot launch a kernel whose name has a pointer to a member.
            rules += formatted("struct Rule{} : {} {{}};\n", at, rule_of(buffer));
        }
    }
    return text + "};\n" + rules;
}

std::string formula_source(const UserCall& call, bool for_host) {
    std::string kernels;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        if (call.arguments[at].has_formula()) {
            const auto name = [&](std::size_t job) { return formula_kernel(kJobs.at(job), at); };
            kernels += for_host ? formatted(kHostFunctions, at, name(0), name(1), name(2), name(3))
                                : formatted(kKernels, at, name(0), name(1), name(2), name(3));
        }
    }
    if (kernels.empty()) {
        return "";
    }
    return formatted(
        "{}namespace culimit {{\n{}namespace wrapped {{\n{}}}\n#line 1 \"formulas.cu\"\n{}}}\n",
        for_host ? "#include <math.h>\n#include <stdint.h>\n#include \"formula_on_host.cuh\"\n"
                 : "#include \"c_library.cuh\"\n#include \"formula_kernels.cuh\"\n",
        formula_declarations(call, "CULIMIT_FUNCTION"),
        formula_declarations(call, "CULIMIT_FUNCTION", true), kernels);
}

std::vector<u64> formula_words(const UserCall& call, u64 salt) {
    std::vector<u64> words;
    words.reserve(call.arguments.size() + call.values.size());
    for (const UserArgument& argument : call.arguments) {
        words.push_back(derive_salt(salt, argument.name));
    }
    for (const auto& [name, value] : call.values) {
        const double* const real = std::get_if<double>(&value);
        words.push_back(real != nullptr ? bits_of(*real) : static_cast<u64>(std::get<i64>(value)));
    }
    return words;
}

} // namespace culimit
