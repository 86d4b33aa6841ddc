#include "output/repro/users_kernel.h"

#include "model/user_kernel/formulas.h"
#include "output/repro/initializer.h"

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

std::string formulas_initializer(const KernelCall& call, const UserFormula& formula) {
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
    return formatted("{{{{}}, {{{}}}{}}}", joined(salts, ", "), values);
}

} // namespace

std::string formula_data(const UserFormula& formula, Listing& listing) {
    const KernelCall& call = listing.plan.call.value();
    if (!contains(listing.files, "formula_data.h")) {
        listing.use("formula_data.h");
        // Not inlined, so that a formula is rounded in one way where it fills and where it checks.
        listing.declarations +=
            without_line_directives(formula_declarations(call, "__device__ __noinline__"));
        listing.line(formatted("const Formulas formulas{};", formulas_initializer(call, formula)));
    }
    return formatted("ByFormula<Rule{}, Formulas>{{formulas, {}}}", formula.argument,
                     initializer_of(formula.tolerance));
}

std::string remark_on_argument(const Plan& plan, std::size_t argument) {
    const KernelArgument& given = plan.call.value().arguments.at(argument);
    return given.count ? ""
                       : formatted(" /* the {} {} */", name_of(given.type),
                                   value_text(given.type, given.bits));
}

std::string with_users_file(const KernelCall& call, std::string_view ours) {
    const SourceFile& source = call.program->files.front();
    return formatted(R"(namespace repro {{

{}
}} // namespace repro

#undef ALLOCATE
#undef REQUIRE
#undef SETUP
#undef TEST
// The kernel's own file follows.
{}#define main main_of_the_source
#line 1 "{}"
{}#undef main

int main() {{ return repro::run({}); }}
)",
                     ours, macro_lines(*call.program), source.path, source.text, call.entry);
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
