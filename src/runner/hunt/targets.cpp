#include "runner/hunt/targets.h"

#include "model/operators/declaration.h"
#include "runner/hunt/compiler/compiler_search.h"
#include "runner/hunt/libraries/routine_target.h"

namespace culimit {
namespace {

// As the routines and libraries spell them.
std::vector<std::string_view> chosen_names(const std::vector<std::string>& names) {
    std::vector<std::string_view> known{kCompilerTarget, kTorchOperators};
    for (const Probe& probe : all_probes()) {
        if (probe.is_routine()) {
            add_missing(known, {probe.name});
            add_missing(known, probe.tested_libraries);
        }
    }
    std::vector<std::string_view> chosen;
    for (const std::string& name :
         std::span(names).first(names_workload(names) ? 0 : names.size())) {
        try {
            chosen.push_back(names_operator_file(name)
                                 ? name
                                 : known[choose("routine, library or target", name, known)]);
        } catch (const ValueError& error) {
            throw InputError(error.what());
        }
    }
    return chosen;
}

} // namespace

bool names_workload(const std::vector<std::string>& names) {
    const auto is_scenario = [](const std::string& name) {
        return lowered(name).ends_with(".json");
    };
    const auto other = std::ranges::find_if_not(names, is_scenario);
    const bool has_scenario = std::ranges::any_of(names, is_scenario);
    if (has_scenario && other != names.end()) {
        throw InputError(formatted("'{}' cannot be hunted together with a scenario", *other));
    }
    return has_scenario;
}

Targets hunt_targets(const std::vector<std::string>& names) {
    const std::vector<std::string_view> wanted = chosen_names(names);
    Targets targets;
    for (const Probe& probe : all_probes()) {
        if (!probe.is_routine()) {
            continue;
        }
        // The first library stands for the whole routine, as cuBLAS includes cuBLASLt.
        if (names.empty() || contains(wanted, probe.name) ||
            contains(wanted, probe.tested_libraries.front())) {
            targets.push_back(routine_target(probe));
            continue;
        }
        for (const std::string_view library : probe.tested_libraries) {
            if (contains(wanted, library)) {
                targets.push_back(routine_target(probe, library));
            }
        }
    }
    return targets;
}

SideSearches side_searches(const std::vector<std::string>& names) {
    SideSearches searches;
    if (names.empty() || contains(chosen_names(names), kCompilerTarget)) {
        searches.push_back(compiler_search());
    }
    return searches;
}

std::vector<std::string> operator_paths(const std::vector<std::string>& names) {
    std::vector<std::string> paths;
    for (const std::string_view name : chosen_names(names)) {
        if (name == kTorchOperators || names_operator_file(std::string(name))) {
            add_missing(paths, {std::string(name)});
        }
    }
    return paths;
}

} // namespace culimit
