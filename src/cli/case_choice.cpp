#include "cli/case_choice.h"

#include "runner/hunt/targets.h"
#include "runner/link_turns.h"
#include "support/files.h"
#include "support/rounding.h"

namespace culimit {
namespace {

void require_matches(std::string_view flag, const std::vector<std::string>& patterns,
                     const std::vector<Case>& cases) {
    for (const std::string& pattern : patterns) {
        const std::vector<std::string> alone{pattern};
        if (std::none_of(cases.begin(), cases.end(),
                         [&](const Case& one) { return id_matches(one.id, alone); })) {
            throw InputError(formatted("{} {}: no case's id matches; ids are like '{}', and "
                                       "'culimit check --cases' lists them",
                                       flag, pattern, cases.front().id));
        }
    }
}

} // namespace

void apply(const CaseArguments& arguments, RunOptions& options) {
    options.device = arguments.device.value_or(options.device);
    if (!arguments.python.empty()) {
        // Links are kept, since a virtual environment is known by its own.
        options.python = arguments.python.find('/') != std::string::npos
                             ? fs::absolute(arguments.python).lexically_normal().string()
                             : arguments.python;
    }
    options.safety.allow_faults |= arguments.allow_faults;
    options.safety.max_managed = arguments.max_managed.value_or(options.safety.max_managed);
    if (arguments.max_memory) {
        options.safety.max_memory = arguments.max_memory;
    }
    if (!arguments.filter.empty()) {
        options.filter = arguments.filter;
    }
}

std::vector<ScenarioSource> read_known_lists(const CaseArguments& arguments) {
    std::vector<ScenarioSource> lists;
    lists.reserve(arguments.known.size());
    for (const std::string& file : arguments.known) {
        lists.push_back({file, read_file(file, kLargestScenarioFile)});
    }
    return lists;
}

std::optional<Toolkit> named_toolkit(const std::string& name) {
    if (name.empty()) {
        return std::nullopt;
    }
    return name == "embedded" ? Toolkit{} : toolkit_at(name);
}

Toolkit compiling_toolkit(const std::string& name) {
    const std::optional<Toolkit> named = named_toolkit(name);
    for (const Toolkit& toolkit : named ? std::vector{*named} : find_toolkits()) {
        if (toolkit.library("nvrtc") != nullptr) {
            return toolkit;
        }
    }
    throw CannotTest(formatted("a kernel of your own is compiled by NVRTC, and {}. Name a toolkit "
                               "that has it with --toolkit DIR",
                               named ? formatted("'{}' has none", name) : "none was found"));
}

bool uses_probe(const std::vector<Scenario>& scenarios, std::string_view probe) {
    return std::any_of(scenarios.begin(), scenarios.end(), [&](const Scenario& scenario) {
        return std::any_of(scenario.cases.begin(), scenario.cases.end(),
                           [&](const auto& spec) { return spec->probe->name == probe; });
    });
}

bool calls_users_code(const std::vector<Scenario>& scenarios) {
    return uses_probe(scenarios, kKernelProbe) || uses_probe(scenarios, kCallProbe);
}

WorkerSetup setup_for(const std::vector<Scenario>& scenarios, const RunOptions& options,
                      std::optional<Toolkit> toolkit) {
    WorkerSetup setup{.device = options.device,
                      .toolkit = std::move(toolkit),
                      .safety = options.safety,
                      .sanitizes = options.sanitize.has_value(),
                      .python = options.interpreter()};
    const auto add_needs_of = [&](const Probe& probe) {
        add_missing(setup.libraries, {probe.libraries.begin(), probe.libraries.end()});
        add_missing(setup.kernel_groups,
                    {probe.tested_libraries.begin(), probe.tested_libraries.end()});
        if (!probe.kernels.empty()) {
            add_missing(setup.kernel_groups, {std::string(probe.kernels)});
        }
    };
    for (const Scenario& scenario : scenarios) {
        for (const auto& spec : scenario.cases) {
            add_needs_of(*spec->probe);
        }
    }
    if (options.hunt) {
        for (const auto& target : hunt_targets(options.hunt->names)) {
            add_needs_of(target->probe());
        }
        if (!operator_paths(options.hunt->names).empty()) {
            add_needs_of(find_probe(kOperatorProbe));
        }
    }
    return setup;
}

std::vector<Case> choose_cases(const std::vector<Scenario>& scenarios, const DeviceFacts& facts,
                               const RunOptions& options) {
    std::vector<Case> cases = expand(scenarios, facts);
    if (cases.empty()) {
        throw CannotTest("on this device the scenarios' 'where' conditions leave no case");
    }
    require_matches("--filter", options.filter, cases);
    if (!options.filter.empty()) {
        std::erase_if(cases, [&](const Case& one) { return !id_matches(one.id, options.filter); });
    }
    require_matches("--require", options.require, cases);
    return cases;
}

void share_duration(std::vector<Case>& cases, const SkipRules& skip_rules, double seconds,
                    u64 runs_side_by_side) {
    std::vector<Scalar*> durations;
    bool has_any = false;
    double total_s = 0;
    for (Case& one : cases) {
        const Parameter* const parameter = one.spec->probe->find(kDurationParameter);
        for (auto& [name, value] : one.job.params) {
            if (parameter != nullptr && name == kDurationParameter && !one.search &&
                real_in(value) > 0) {
                has_any = true;
                if (!skip_rules.obstacle(one)) {
                    const u64 turns =
                        company_for(one.job.probe) == Company::alone ? runs_side_by_side : 1;
                    total_s +=
                        static_cast<double>(turns) * real_in(*durations.emplace_back(&value));
                }
            }
        }
    }
    if (!has_any) {
        throw InputError("--duration: none of these cases has a 'duration' to scale, as those of "
                         "the suite 'stress' do; --budget ends any run after a time");
    }
    for (Scalar* const duration : durations) {
        *duration = rounded(real_in(*duration) * seconds / total_s, 3);
    }
}

} // namespace culimit
