#include "scenario/name_check.h"

#include <span>

namespace culimit {
namespace {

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

Named<const Setting*> all_settings(const CaseSpec& spec) {
    Named<const Setting*> settings;
    const auto add_each = [&](const auto& some, std::string_view name = {}) {
        for (const Setting& setting : some) {
            if (setting.expression().kind != Expression::Kind::constant) {
                settings.emplace_back(name, &setting);
            }
        }
    };
    const auto add = [&](const Setting& setting, std::string_view name) {
        add_each(std::span(&setting, 1), name);
    };
    const auto add_optional = [&](const std::optional<Setting>& setting) {
        if (setting) {
            add(*setting, {});
        }
    };
    for (const auto& [name, setting] : spec.settings) {
        add(setting, name);
    }
    for (const SweepAxis& axis : spec.sweep) {
        if (const SweepRange* const range = std::get_if<SweepRange>(&axis.values)) {
            for (const Setting* const part : {&range->from, &range->to, &range->step}) {
                add(*part, axis.name);
            }
        } else {
            add_each(std::get<std::vector<Setting>>(axis.values), axis.name);
        }
    }
    if (spec.search) {
        add(spec.search->from, spec.search->name);
        add(spec.search->to, spec.search->name);
    }
    for (const ExpectationSpec& expectation : spec.expect) {
        add_optional(expectation.first_bad);
    }
    if (spec.call) {
        for (const ArgumentSpec& argument : spec.call->arguments) {
            add_optional(argument.value);
            add_each(argument.shape);
            add_each(argument.range);
            add_optional(argument.offset);
            add_optional(argument.atol);
            add_optional(argument.rtol);
        }
        add_each(spec.call->cluster);
        add_each(spec.call->formula_names);
    }
    add_optional(spec.where);
    add_optional(spec.corrupt_index);
    return settings;
}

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
            add_missing(known, {spec.key_of(parameter.name)});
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
    Named<Setting> shared_vars;
    Named<const Setting*> settings = all_settings(spec);
    for (std::size_t at = 0; at < settings.size(); ++at) {
        const Setting& user = *settings[at].second;
        for (const std::string& name : names_in(user.expression())) {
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
                user.place.fail(explain_unknown(name, *spec.probe, known));
            }
            shared_vars.emplace_back(name, *shared);
            settings.emplace_back(name, shared);
        }
    }
    spec.settings.insert(spec.settings.end(), shared_vars.begin(), shared_vars.end());
    return used;
}

} // namespace culimit
