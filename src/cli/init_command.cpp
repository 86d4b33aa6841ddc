#include "cli/case_choice.h"
#include "cli/commands.h"
#include "output/terminal/console.h"
#include "runner/kernel_builder.h"
#include "scenario/user_kernel/starting_scenario.h"
#include "support/files.h"
#include "worker/user_kernel/declarations.h"

namespace culimit {
namespace {

Program read_program(const std::string& source) {
    try {
        return gather_program(source, {}, files_under(""));
    } catch (const ValueError& error) {
        throw InputError(error.what());
    }
}

// A template's arguments are a guess, which the scenario shows.
std::string entry_of(const KernelDeclaration& kernel) {
    std::vector<std::string> guesses;
    for (const std::string& kind : kernel.template_parameters) {
        guesses.emplace_back(kind == "typename" || kind == "class" ? "float"
                             : kind == "bool"                      ? "true"
                                                                   : "256");
    }
    return guesses.empty() ? kernel.name : formatted("{}<{}>", kernel.name, joined(guesses, ", "));
}

std::vector<KernelOutline> outline_kernels(const InitArguments& arguments, const Program& program,
                                           Console& console) {
    std::vector<KernelDeclaration> declared;
    for (const SourceFile& file : program.files) {
        const std::vector<KernelDeclaration> own = kernels_in(file.text);
        declared.insert(declared.end(), own.begin(), own.end());
    }
    std::vector<std::string> entries = arguments.entries;
    if (entries.empty()) {
        std::transform(declared.begin(), declared.end(), std::back_inserter(entries), entry_of);
    }
    if (entries.empty()) {
        throw InputError(
            formatted("{}: found no __global__ function; name one that a macro makes with --entry",
                      arguments.source));
    }
    const Toolkit toolkit = compiling_toolkit(arguments.toolkit);
    std::vector<KernelOutline> outlines;
    for (const std::string& entry : entries) {
        const Compilation compilation =
            compile_in_worker({program, entry, kArchitectureWithoutGpu}, toolkit, [] {});
        const bool is_bad_entry = compilation.blame == Compilation::Blame::entry;
        if (is_bad_entry && arguments.entries.empty()) {
            console.line(formatted("{}: left out, since it is overloaded, disabled or needs other "
                                   "template arguments; --entry says why.",
                                   entry));
            continue;
        }
        require_code(compilation, arguments.source + (is_bad_entry ? ": --entry" : ""));
        const auto declaration =
            std::find_if(declared.begin(), declared.end(), [&](const KernelDeclaration& one) {
                return one.name == entry.substr(0, entry.find('<'));
            });
        outlines.push_back({entry, compilation.parameters,
                            declaration != declared.end() ? declaration->parameter_names
                                                          : std::vector<std::string>{}});
    }
    return outlines;
}

} // namespace

int perform(const InitArguments& arguments) {
    const fs::path out = arguments.out.empty()
                             ? fs::path(arguments.source).replace_extension(".json")
                             : fs::path(arguments.out);
    const Program program = read_program(arguments.source);
    require_new_file(out);
    const fs::path folder = fs::canonical(fs::absolute(out).parent_path());
    Console console;
    const StartingScenario scenario = starting_scenario(
        fs::relative(arguments.source, folder), outline_kernels(arguments, program, console));
    replace_file(out, scenario.text);
    for (const std::string& note : scenario.notes) {
        console.line(note);
    }
    console.line(Style::good, "Wrote " + out.string(),
                 ". It guesses one thread for each of n elements: mend the counts and the launch "
                 "where that is wrong.");
    console.line(
        "Give each output an \"expect\", or it is checked for faults only. Then: culimit run " +
        shell_quoted(out.string()));
    return kExitPassed;
}

} // namespace culimit
