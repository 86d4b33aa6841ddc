#include "forms.h"

#include "worker/host/host_device.h"

using namespace culimit;

namespace {

// As JSON. An empty one leaves the parameter to its default.
std::vector<std::string> values_to_try(const Parameter& parameter, std::size_t position) {
    std::vector<std::string> values;
    for (const std::string_view choice : parameter.choices) {
        values.push_back(formatted("\"{}\"", choice));
    }
    if (parameter.kind == ParameterKind::choice) {
        return values;
    }
    if (parameter.kind == ParameterKind::flag) {
        return {"false", "true"};
    }
    if (parameter.default_value.empty()) {
        // No two sizes are alike, so that none can stand for another.
        return {std::to_string(4 + position)};
    }
    if (parameter.role == ParameterRole::size || parameter.role == ParameterRole::workspace) {
        return {"", std::to_string(parameter.least == 0 ? 0 : parameter.least + 1)};
    }
    return {""};
}

void add_form(const Probe& probe, const std::vector<std::string>& params,
              std::vector<RoutineForm>& forms) {
    static const DeviceFacts facts = host_facts();
    const std::string entry = formatted(R"({{"name": "x", "probe": "{}", "params": {{{}}}}})",
                                        probe.name, joined(params, ", "));
    try {
        Case one =
            expand({read_scenario({"s.json", R"({"cases": [)" + entry + "]}"})}, facts).at(0);
        one.job.salt = case_salt(1, one.id, 0);
        forms.push_back({entry, make_plan(one.job, facts)});
    } catch (const InputError&) {
        // Not all choices go together.
    }
}

void add_forms(const Probe& probe, std::size_t position, const std::vector<std::string>& params,
               std::vector<RoutineForm>& forms) {
    if (position == probe.parameters.size()) {
        add_form(probe, params, forms);
        return;
    }
    const Parameter& parameter = probe.parameters[position];
    for (const std::string& value : values_to_try(parameter, position)) {
        std::vector<std::string> more = params;
        if (!value.empty()) {
            more.push_back(formatted("\"{}\": {}", parameter.name, value));
        }
        add_forms(probe, position + 1, more, forms);
    }
}

} // namespace

std::vector<const LibraryCall*> calls_of(const Plan& plan) {
    std::vector<const LibraryCall*> calls = plan.all<LibraryCall>();
    if (const Burn* const burn = plan.burn()) {
        calls.push_back(&burn->create_handle);
        for (const LibraryCall& product : burn->products) {
            calls.push_back(&product);
        }
    }
    return calls;
}

std::vector<RoutineForm> forms_of(const Probe& probe) {
    std::vector<RoutineForm> forms;
    add_forms(probe, 0, {}, forms);
    if (forms.empty()) {
        throw std::logic_error(formatted("no small case of {} is legal", probe.name));
    }
    return forms;
}

std::vector<RoutineForm> every_routine_form() {
    std::vector<RoutineForm> forms;
    for (const Probe& probe : all_probes()) {
        for (RoutineForm& form :
             probe.libraries.empty() ? std::vector<RoutineForm>{} : forms_of(probe)) {
            forms.push_back(std::move(form));
        }
    }
    return forms;
}
