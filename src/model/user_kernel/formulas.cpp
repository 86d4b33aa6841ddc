#include "model/user_kernel/formulas.h"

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
)";

// As kernels/formula.cuh has it.
std::string element_type(ElementType type) {
    const std::string both = formatted("<{}, u{}>", name_of(type), 8 * size_of(type));
    return !is_floating(type)          ? "Integer" + both
           : type == ElementType::f16  ? "Real<Half>"
           : type == ElementType::bf16 ? "Real<Bfloat>"
                                       : formatted("Real<Native{}>", both);
}

struct FormulaFunction {
    std::string function;
    std::string place;
    std::string_view text;
    std::optional<std::size_t> hash_owner;
};

std::string member_function(const FormulaFunction& formula, ElementType type,
                            std::string_view specifiers) {
    return formatted(
        "    {0} {1}::Value {2}([[maybe_unused]] const i64 i) const {{\n{3}"
        "        return stored<{1}>((\n#line 1 \"{4}\"\n            {5}\n        ));\n    }}\n",
        specifiers, element_type(type), formula.function,
        mentions(formula.text, "hash") && formula.hash_owner
            ? formatted("        const Hash hash{{salts_[{}]}};\n", *formula.hash_owner)
            : "",
        formula.place, formula.text);
}

std::string rule_of(const KernelArgument& buffer) {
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

std::vector<std::string> formula_kernels(const KernelCall& call) {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        if (call.arguments[at].has_formula()) {
            names.insert(names.end(), {formula_kernel("fill", at), formula_kernel("verify", at),
                                       formula_kernel("list", at)});
        }
    }
    return names;
}

std::optional<std::size_t> owner_of_hash(const std::vector<KernelArgument>& arguments,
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

std::string formula_declarations(const KernelCall& call, std::string_view specifiers) {
    std::string text = formatted("struct Formulas : FormulaFunctions {{\n    u64 salts_[{}];\n",
                                 call.arguments.size());
    for (const auto& [name, value] : call.values) {
        text += formatted("    {} {};\n", std::holds_alternative<double>(value) ? "double" : "i64",
                          name);
    }
    std::string rules;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        const KernelArgument& buffer = call.arguments[at];
        if (!buffer.fill.empty()) {
            text += member_function({buffer.name, formatted("args[{}].fill", at), buffer.fill, at},
                                    buffer.type, specifiers);
        }
        if (!buffer.expect.empty()) {
            text += member_function({buffer.name + "_expected_", formatted("args[{}].expect", at),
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

std::string formula_source(const KernelCall& call) {
    std::string kernels;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        if (call.arguments[at].has_formula()) {
            kernels += formatted(kKernels, at, formula_kernel("fill", at),
                                 formula_kernel("verify", at), formula_kernel("list", at));
        }
    }
    return kernels.empty()
               ? ""
               : formatted("#include \"c_library.cuh\"\n#include \"formula_kernels.cuh\"\n"
                           "namespace culimit {{\n{}#line 1 \"formulas.cu\"\n{}}}\n",
                           formula_declarations(call, "CULIMIT_FUNCTION"), kernels);
}

std::vector<u64> formula_words(const KernelCall& call, u64 salt) {
    std::vector<u64> words;
    words.reserve(call.arguments.size() + call.values.size());
    for (const KernelArgument& argument : call.arguments) {
        words.push_back(derive_salt(salt, argument.name));
    }
    for (const auto& [name, value] : call.values) {
        const double* const real = std::get_if<double>(&value);
        words.push_back(real != nullptr ? bits_of(*real) : static_cast<u64>(std::get<i64>(value)));
    }
    return words;
}

} // namespace culimit
