#include "runner/outliner.h"

#include "runner/code_builder.h"
#include "support/elf_functions.h"
#include "worker/user_code/debug_info.h"
#include "worker/user_code/entries.h"
#include "worker/user_code/python_outline.h"

#include <regex>

namespace culimit {
namespace {

ParameterOutline outline_of(const PythonParameter& parameter) {
    using Kind = ParameterOutline::Kind;
    static const std::regex whole("[nmkd]|n_.*|num_.*|rows|cols|dim|.*(size|count|stride|numel)",
                                  std::regex::icase);
    static const std::regex real("eps|epsilon|alpha|beta|scale|factor|temperature",
                                 std::regex::icase);
    const auto is = [&](const char* annotation, const std::regex& names) {
        return parameter.annotation == annotation ||
               (parameter.annotation.empty() &&
                std::regex_match(cut_to(parameter.name, kLongestExpression), names));
    };
    const bool is_flag = parameter.annotation == "bool";
    const bool is_whole = is_flag || is("int", whole);
    return {.name = parameter.name,
            .kind = is_flag                         ? Kind::flag
                    : is_whole || is("float", real) ? Kind::number
                    : parameter.name == "stream"    ? Kind::stream
                                                    : Kind::pointer,
            .type = VectorType{is_whole ? ElementType::int64 : ElementType::f32, 1},
            .is_written = parameter.is_written};
}

std::vector<CalleeOutline> outline_python_file(const OutlineRequest& request) {
    const PythonOutline file =
        outline_python(request.code.program.files.front(), request.code.path);
    if (!file.mistake.empty()) {
        throw InputError(file.mistake);
    }
    for (const std::string& entry : request.entries) {
        if (!contains(names_of_each(file.functions), entry)) {
            throw InputError(
                formatted("{}: {}", request.name,
                          unknown_word("function", entry, names_of_each(file.functions))));
        }
    }
    std::vector<CalleeOutline> outlines;
    for (const PythonDefinition& function : file.functions) {
        if (request.entries.empty() ? function.is_kernel || function.name.starts_with('_') ||
                                          function.name.starts_with("test_")
                                    : !contains(request.entries, function.name)) {
            continue;
        }
        CalleeOutline& outline = outlines.emplace_back(
            CalleeOutline{.entry = function.name,
                          .returns_array = function.returns,
                          .arrays = function.takes_dlpack ? ArrayKind::dlpack : file.arrays});
        outline.library = file.arrays;
        for (const PythonParameter& parameter : function.required) {
            outline.parameters.push_back(outline_of(parameter));
        }
    }
    return outlines;
}

std::vector<std::string> entries_of_compiled(const CompileRequest& code) {
    if (code.kind == CodeKind::ptx) {
        return entries_in(code.program.files.front().text);
    }
    std::vector<std::string> symbols;
    for (const ElfFunction& function : functions_in(code.path)) {
        if (code.kind == CodeKind::cubin ? function.is_kernel : function.is_exported) {
            symbols.push_back(function.symbol);
        }
    }
    return symbols;
}

std::vector<CalleeOutline> outline_compiled(const OutlineRequest& request,
                                            std::vector<std::string>& notes) {
    constexpr std::size_t kMostUnasked = 50;
    CompileRequest code = request.code;
    std::vector<std::string> entries;
    add_missing(entries, request.entries.empty() ? entries_of_compiled(code) : request.entries);
    if (request.entries.empty() && entries.size() > kMostUnasked) {
        throw ValueError(formatted("it has {} functions; name some with --function",
                                   with_commas(entries.size())));
    }
    const bool is_library = code.kind == CodeKind::library;
    const std::optional<DebugInfo> debug =
        is_library ? std::optional<DebugInfo>(std::in_place, code.path) : std::nullopt;
    std::vector<CalleeOutline> outlines;
    for (const std::string& entry : entries) {
        code.entry = entry;
        const Compilation found = find_in_compiled(code);
        require_code(found, request.name);
        code.entry = plain_name_of(found.symbol);
        const bool is_unique = find_in_compiled(code).symbol == found.symbol;
        std::optional<std::vector<ParameterOutline>> parameters =
            debug && is_unique ? debug->parameters_of(code.entry) : std::nullopt;
        if (!parameters && found.parameters) {
            std::ranges::transform(
                *found.parameters, std::back_inserter(parameters.emplace()),
                [](const DeclaredParameter& one) { return culimit::outline_of(one); });
        }
        if (!parameters) {
            notes.push_back(
                formatted("{}: left out, since the file does not record its parameter types; "
                          "give init its source{}.",
                          code.entry, is_library ? ", or build it with -g" : ""));
            continue;
        }
        outlines.push_back(
            {is_unique ? code.entry : found.symbol, std::move(*parameters),
             is_library ? std::nullopt : std::optional(launch_hints(found.symbol, found.ptx))});
    }
    return outlines;
}

} // namespace

std::vector<CalleeOutline> outline_file(const OutlineRequest& request,
                                        std::vector<std::string>& notes) {
    try {
        return request.code.kind == CodeKind::kernel_source ? outline_source(request, notes)
               : request.code.kind == CodeKind::python      ? outline_python_file(request)
                                                            : outline_compiled(request, notes);
    } catch (const ValueError& error) {
        throw InputError(formatted("{}: {}", request.name, error.what()));
    }
}

} // namespace culimit
