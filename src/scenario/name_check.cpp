#include "scenario/name_check.h"
#include "scenario/later_parameters.h"

#include <deque>

namespace culimit {
namespace {

std::deque<Setting> all_settings(const CaseSpec& spec) {
    std::deque<Setting> settings;
    const auto add_optional = [&](const std::optional<Setting>& setting) {
        if (setting) {
            settings.push_back(*setting);
        }
    };
    for (const auto& [name, setting] : spec.settings) {
        settings.push_back(setting);
    }
    for (const SweepAxis& axis : spec.sweep) {
        if (const SweepRange* const range = std::get_if<SweepRange>(&axis.values)) {
            settings.insert(settings.end(), {range->from, range->to, range->step});
        } else {
            const auto& values = std::get<std::vector<Setting>>(axis.values);
            std::copy_if(values.begin(), values.end(), std::back_inserter(settings),
                         [](const Setting& value) {
                             return value.expression.kind != Expression::Kind::constant;
                         });
        }
    }
    if (spec.search) {
        settings.insert(settings.end(), {spec.search->from, spec.search->to});
    }
    for (const ExpectationSpec& expectation : spec.expect) {
        add_optional(expectation.first_bad);
    }
    if (spec.call) {
        for (const ArgumentSpec& argument : spec.call->arguments) {
            add_optional(argument.value);
            settings.insert(settings.end(), argument.shape.begin(), argument.shape.end());
            settings.insert(settings.end(), argument.range.begin(), argument.range.end());
            add_optional(argument.offset);
            add_optional(argument.atol);
            add_optional(argument.rtol);
        }
        settings.insert(settings.end(), spec.call->cluster.begin(), spec.call->cluster.end());
        settings.insert(settings.end(), spec.call->formula_names.begin(),
                        spec.call->formula_names.end());
    }
    add_optional(spec.where);
    add_optional(spec.corrupt_index);
    return settings;
}

std::string explain_unknown(const std::string& name, const Probe& probe,
                            const std::vector<std::string>& known) {
    for (const Parameter& parameter : probe.parameters) {
        if (contains(parameter.choices, lowered(name))) {
            return formatted("unknown name '{0}'; a word goes in quotes, as in {1} == '{0}'", name,
                             parameter.name);
        }
    }
    return unknown_word("name", name, {known.begin(), known.end()});
}

} // namespace

std::vector<std::string> varied_names(const CaseSpec& spec) {
    const std::vector<std::string_view> swept = names_of_each(spec.sweep);
    std::vector<std::string> names(swept.begin(), swept.end());
    if (spec.search) {
        names.push_back(spec.search->name);
    }
    return names;
}

std::vector<std::string> resolve_names(CaseSpec& spec, const Named<Setting>& scenario_vars) {
    std::vector<std::string> known = varied_names(spec);
    for (const Parameter& parameter : spec.probe->parameters) {
        if (!parameter.is_read_apart) {
            known.push_back(key_of(spec, parameter.name));
        }
    }
    for (const auto& [name, setting] : spec.settings) {
        if (!contains(known, name)) {
            known.push_back(name);
        }
    }
    for (const auto& [name, value] : numeric_facts({})) {
        known.push_back(name);
    }

    std::vector<std::string> used;
    for (auto pending = all_settings(spec); !pending.empty(); pending.pop_front()) {
        for (const std::string& name : names_in(pending.front().expression)) {
            if (contains(used, name)) {
                continue;
            }
            used.push_back(name);
            if (contains(known, name)) {
                continue;
            }
            const Setting* const shared = find_named(scenario_vars, name);
            if (shared == nullptr) {
                for (const auto& [shared_name, setting] : scenario_vars) {
                    known.push_back(shared_name);
                }
                pending.front().place.fail(explain_unknown(name, *spec.probe, known));
            }
            spec.settings.emplace_back(name, *shared);
            pending.push_back(*shared);
        }
    }
    return used;
}

} // namespace culimit
