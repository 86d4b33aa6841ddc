#include "worker/user_code/python_outline.h"

#include "support/embedded.h"
#include "support/json.h"
#include "support/programs.h"

namespace culimit {

PythonOutline outline_python(const SourceFile& file, const std::string& interpreter) {
    const WorkFolder folder;
    // With -S it starts fast, and no package can print anything.
    const ProgramEnd end =
        run_program({interpreter, "-S", "-W", "ignore",
                     folder.write("outline.py", embedded_file("culimit_outline.py").content),
                     folder.write("source.txt", file.text), file.path});
    if (end.code != 0 || !end.output.starts_with('{')) {
        throw CannotTest(formatted(
            "cannot run {}; name an interpreter of Python 3.9 or later with --python. It said: {}",
            interpreter, shortened_log(end.output)));
    }
    return from_json_text<PythonOutline>(end.output);
}

Compilation find_in_python(const CompileRequest& request) {
    const SourceFile& file = request.program.files.front();
    const PythonOutline outline = outline_python(file, request.path);
    if (!outline.mistake.empty()) {
        return {Compilation::Blame::source, outline.mistake};
    }
    if (!contains(outline.names, request.entry.substr(0, request.entry.find('.'))) &&
        !outline.has_other_names) {
        return {Compilation::Blame::entry,
                outline.functions.empty()
                    ? formatted("{} has no '{}'", file.path, request.entry)
                    : unknown_word("function", request.entry, names_of_each(outline.functions))};
    }
    Compilation found{.symbol = request.entry, .binary = file.text};
    for (const PythonDefinition& function : outline.functions) {
        if (function.name == request.entry && function.most && !function.is_decorated) {
            std::vector<DeclaredParameter>& parameters =
                found.parameters.emplace(*function.most, DeclaredParameter{"..."});
            for (std::size_t at = 0; at < function.required.size(); ++at) {
                parameters[at].type = function.required[at].name;
            }
            found.defaults = *function.most - function.required.size();
        }
    }
    return found;
}

} // namespace culimit
