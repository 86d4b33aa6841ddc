#include "cli/case_choice.h"
#include "cli/commands.h"
#include "output/terminal/console.h"
#include "runner/outliner.h"
#include "scenario/user_code/call_reader.h"
#include "scenario/user_code/starting_operators.h"
#include "support/files.h"

namespace culimit {
namespace {

CodeKind kind_of_file(const std::string& file) {
    const std::string name = lowered(fs::path(file).filename().string());
    return name.ends_with(".py") ? CodeKind::python
           : name.ends_with(".so") || name.find(".so.") != std::string::npos
               ? CodeKind::library
               : kind_of_code(kKernelProbe, "source", file);
}

// With paths from that folder.
std::vector<std::string> options_of(const InitArguments& arguments, const fs::path& folder) {
    const auto from_folder = [&](const char* flag, const std::string& path) {
        std::error_code ignored;
        if (!fs::is_directory(path, ignored)) {
            throw InputError(formatted("{} {}: no such folder", flag, path));
        }
        return fs::path(path).is_absolute() ? path : fs::relative(path, folder).string();
    };
    std::vector<std::string> options;
    options.reserve(arguments.include_folders.size());
    for (const std::string& path : arguments.include_folders) {
        options.push_back("-I" + from_folder("-I", path));
    }
    for (const std::string& path : arguments.system_folders) {
        options.insert(options.end(), {"-isystem", from_folder("--isystem", path)});
    }
    for (const std::string& macro : arguments.macros) {
        options.push_back("-D" + macro);
    }
    return options;
}

OutlineRequest request_for(const InitArguments& arguments, const StartingFile& file,
                           const fs::path& folder) {
    RunOptions options;
    apply({.python = arguments.python}, options);
    OutlineRequest request{
        {.kind = file.kind,
         .folder = folder,
         .path = file.kind == CodeKind::python ? options.interpreter() : arguments.source},
        arguments.source,
        arguments.entries};
    const bool is_source = file.kind == CodeKind::kernel_source;
    if (!is_source && !file.options.empty()) {
        throw InputError(formatted("{}: -I and -D are only for a file of C++", arguments.source));
    }
    try {
        request.code.program = is_source
                                   ? gather_program(file.path, file.options, files_under(folder))
                               : file.kind == CodeKind::python || file.kind == CodeKind::ptx
                                   ? single_file_program(file.path, files_under(folder))
                                   : Program{};
    } catch (const ValueError& error) {
        throw InputError(error.what());
    }
    try {
        request.toolkit = is_source ? compiling_toolkit(arguments.toolkit) : Toolkit{};
    } catch (const CannotTest&) {
        // Code for the CPU needs none.
    }
    return request;
}

} // namespace

int perform(const InitArguments& arguments) {
    const bool is_python = kind_of_file(arguments.source) == CodeKind::python;
    const fs::path out = !arguments.out.empty()
                             ? fs::path(arguments.out)
                             : fs::path(arguments.source)
                                   .replace_extension()
                                   .concat(is_python ? "_operators.py" : ".json");
    const bool writes_operators = is_python && kind_of_file(out) == CodeKind::python;
    std::error_code ignored;
    if (!fs::is_regular_file(arguments.source, ignored)) {
        throw InputError(formatted("there is no file '{}'", arguments.source));
    }
    require_new_file(out);
    const fs::path folder = fs::canonical(fs::absolute(out).parent_path());
    const StartingFile file{kind_of_file(arguments.source), fs::relative(arguments.source, folder),
                            options_of(arguments, folder), read_shapes(arguments.shapes)};
    std::vector<std::string> notes;
    const std::vector<CalleeOutline> callees =
        outline_file(request_for(arguments, file, folder), notes);
    replace_file(out, writes_operators
                          ? starting_operators(file, fs::exists(folder / "__init__.py", ignored),
                                               callees, notes)
                          : starting_scenario(file, callees, notes));
    Console console;
    for (const std::string& note : notes) {
        console.line(note);
    }
    console.line(
        Style::good, "Wrote " + out.string(),
        formatted(". Its {} are guesses from the signatures, so read them.",
                  writes_operators ? "inputs and axes"
                  : std::ranges::any_of(
                        callees, [](const CalleeOutline& one) { return one.launch.has_value(); })
                      ? "shapes, checks and launches"
                      : "shapes and checks"));
    console.line(formatted("Then: culimit {} {}", writes_operators ? "hunt" : "run",
                           shell_quoted(out.string())));
    return kExitPassed;
}

} // namespace culimit
