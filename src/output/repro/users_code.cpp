#include "output/repro/users_code.h"

#include "model/result/observation.h"
#include "worker/toolkit/compilers.h"

#include <span>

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

bool defines_macro(const std::string& option) {
    return option.starts_with("-D") || option.starts_with("--define-macro=");
}

std::string macro_lines(const Program& program) {
    std::string lines;
    for (const std::string& option : program.options) {
        if (defines_macro(option)) {
            const std::string macro = option.substr(option[1] == 'D' ? 2 : option.find('=') + 1);
            const std::size_t equals = macro.find('=');
            lines += formatted("#define {} {}\n", macro.substr(0, equals),
                               equals == std::string::npos ? "1" : macro.substr(equals + 1));
        }
    }
    return lines;
}

// The user's own take the place of the usual ones.
void add_options(const Program& program, bool were_for_nvrtc, Reproducer& reproducer) {
    std::vector<std::string>& arguments = reproducer.nvcc_arguments;
    for (const std::string& option : program.options) {
        const std::string_view name = option_name(option);
        const bool is_architecture =
            contains(std::array{"arch", "gpu-architecture", "gencode"}, name);
        if (is_architecture || name == "std") {
            std::erase_if(arguments, [&](const std::string& earlier) {
                return option_name(earlier) == (is_architecture ? "arch" : name);
            });
        }
        if (were_for_nvrtc ? contains(kOptionsOfNvcc, name) : !defines_macro(option)) {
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

std::string source_text(const Program& program) {
    const SourceFile& source = program.files.front();
    return formatted(R"(#undef ALLOCATE
#undef REQUIRE
#undef SETUP
#undef TEST
// The file under test follows.
{}#define main main_of_the_source
#line 1 "{}"
{}#undef main

)",
                     macro_lines(program), source.path, source.text);
}

std::string type_in_c(const UserArgument& argument) {
    return argument.count ? "void*"
           : traits_of(argument.type).header.empty()
               ? std::string(type_in_source(argument.type))
               : formatted("uint{}_t", 8 * size_of(argument.type));
}

// A library has no header here, so the type of its function follows from the arguments.
std::string function_type(const UserCall& call) {
    std::string structs;
    std::vector<std::string> types;
    for (const PassedParameter& passed : call.parameters) {
        std::string type;
        std::string members;
        for (const UserArgument& argument : call.arguments) {
            if (const u64 offset = argument.offset_in_parameter;
                argument.parameter == types.size()) {
                type = type_in_c(argument);
                // As aligned as its offset is, it cannot lie any earlier.
                members +=
                    formatted(" alignas({}) {} at_{};",
                              std::max(argument.passed_bytes(),
                                       offset == 0 ? passed.alignment
                                                   : std::min(offset & -offset, passed.alignment)),
                              type, offset);
            }
        }
        if (passed.has_members && !passed.by_reference) {
            type = formatted("Parameter{}", types.size());
            structs += formatted("struct {} {{{} }};\n", type, members);
        }
        types.push_back(passed.by_reference ? "void*" : type);
    }
    return formatted("{}using Function = int({});\n\n", structs, joined(types, ", "));
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\' && letter != '?';
        literal +=
            is_plain ? std::string(1, letter) : formatted("\\{:03o}", static_cast<u8>(letter));
    }
    return literal + '"';
}

} // namespace

std::string add_users_code(const ReproRequest& request, Listing& listing, Reproducer& reproducer) {
    const UserCall& call = request.plan.code().call;
    std::vector<std::string>& arguments = reproducer.nvcc_arguments;
    if (listing.is_for_host) {
        const bool needs_nvcc = call.is_compiled() && !is_plain_cpp(*call.program);
        reproducer.compiler = needs_nvcc ? "nvcc" : kHostCompiler;
        arguments = {"-std=c++20", "-x", needs_nvcc ? "cu" : "c++", "repro.cu", "-o", "repro"};
    }
    if (!call.is_kernel() && !sets_optimization(*call.program)) {
        arguments.emplace_back("-O2");
    }
    std::string text;
    if (call.is_compiled()) {
        add_options(*call.program,
                    find_named(request.details, kCompilerDetail) == nullptr && call.is_kernel(),
                    reproducer);
        text = source_text(*call.program);
        if (!call.is_kernel()) {
            // As in the run, a function of another file is missed only if it is called.
            arguments.push_back(
                formatted("{}--unresolved-symbols=ignore-all,--export-dynamic,-zlazy",
                          reproducer.compiler == "nvcc" ? "-Xlinker=" : "-Wl,"));
        }
    } else if (call.is_kernel()) {
        listing.use("compiled_kernel.h");
    } else {
        listing.use("library_function.h");
        listing.include("dlfcn.h");
        text = function_type(call);
    }
    std::vector<std::string> callees;
    for (const auto& [name, key] : {std::pair(call.entry, kSymbolDetail),
                                    std::pair(call.reference, kReferenceSymbolDetail)}) {
        const Scalar* const symbol = find_named(request.details, key);
        const bool is_unoptimized = key == kReferenceSymbolDetail && call.is_own_reference();
        if (is_unoptimized) {
            listing.use("compiled_kernel.h");
        }
        if (!name.empty()) {
            callees.push_back(
                call.is_compiled() && !is_unoptimized
                    ? name
                    : formatted("repro::{}({}, {})",
                                call.is_kernel() ? "kernel_in" : "function_in<Function>",
                                string_literal(is_unoptimized ? std::string(kUnoptimizedFile)
                                                              : bundled_path(call)),
                                string_literal(symbol != nullptr ? scalar_text(*symbol) : name)));
        }
    }
    return formatted("{}int main() {{ return repro::run({}); }}\n", text, joined(callees, ", "));
}

} // namespace culimit
