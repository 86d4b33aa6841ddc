#include "cli/operator_files.h"

#include "model/case_id.h"
#include "output/terminal/console.h"
#include "runner/hunt/targets.h"

namespace culimit {
namespace {

std::vector<std::string> operator_paths_in(const std::vector<Scenario>& scenarios) {
    std::vector<std::string> paths;
    for (const Scenario& scenario : scenarios) {
        for (const auto& spec : scenario.cases) {
            if (const Setting* const file = find_named(spec->settings, "python");
                file != nullptr && spec->probe->name == kOperatorProbe) {
                add_missing(paths, {file->written});
            }
        }
    }
    return paths;
}

void require_loaded(const OperatorFile& file, const RunOptions& options) {
    if (file.failure.empty()) {
        return;
    }
    if (file.is_built_in()) {
        throw CannotTest(formatted("the target torch needs PyTorch, and in {} {}. Name an "
                                   "interpreter that has it with --python",
                                   options.interpreter(), file.failure));
    }
    for (const std::string& line : file.traceback) {
        complain(line);
    }
    throw CannotTest(
        formatted("{} cannot be loaded by {}: {}", file.path, options.interpreter(), file.failure));
}

void choose_operators(std::vector<OperatorFile>& files, const std::vector<std::string>& filter) {
    std::vector<std::string_view> names;
    for (const OperatorFile& file : files) {
        if (file.operators.empty()) {
            throw InputError(formatted(
                "{}: it declares no operator with @culimit.operator; 'culimit init {}' writes some",
                file.path, shell_quoted(file.path)));
        }
        for (const std::string_view name : names_of_each(file.operators)) {
            if (contains(names, name)) {
                throw InputError(formatted("{}: another target has an operator called {} too; hunt "
                                           "them one after the other",
                                           file.path, name));
            }
            names.push_back(name);
        }
    }
    for (const std::string& pattern : filter) {
        if (std::ranges::none_of(names, [&](std::string_view name) {
                return id_matches(std::string(name), {pattern});
            })) {
            throw InputError(files.empty()
                                 ? "--filter: in a hunt it chooses operators, and none is hunted"
                                 : "--filter: " + unknown_word("operator", pattern, names));
        }
    }
    for (OperatorFile& file : files) {
        std::erase_if(file.operators, [&](const DeclaredOperator& one) {
            return !filter.empty() && !id_matches(one.name, filter);
        });
    }
}

} // namespace

std::vector<OperatorFile> load_operator_files(const std::vector<Scenario>& scenarios, RunHead& head,
                                              Supervisor& supervisor) {
    const std::optional<HuntOptions>& hunt = head.options.hunt;
    const std::vector<std::string> paths =
        hunt ? operator_paths(hunt->names) : operator_paths_in(scenarios);
    std::vector<OperatorFile> files(paths.size());
    // The worker of the one that is loaded last is kept.
    for (std::size_t at = paths.size(); at-- != 0;) {
        files[at] = supervisor.load_operators(paths[at]);
        for (const auto& [name, framework] : files[at].frameworks) {
            entry_named(head.environment.toolkit.value().components, name) = framework;
        }
        // In a run, the cases say so.
        if (hunt) {
            require_loaded(files[at], head.options);
        }
    }
    // In a workload, the filter chooses calls.
    if (hunt && scenarios.empty()) {
        choose_operators(files, head.options.filter);
    }
    return files;
}

} // namespace culimit
