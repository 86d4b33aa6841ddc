#include "forms.h"

#include "worker/host/host_device.h"

#include <random>
#include <set>

using namespace culimit;

namespace {

// As JSON. An empty one leaves the parameter to its default.
std::vector<std::string> values_to_try(const Parameter& parameter, std::size_t position,
                                       bool varies_numbers) {
    std::vector<std::string> values;
    for (const std::string_view choice : parameter.choices) {
        values.push_back(formatted("\"{}\"", choice));
    }
    if (parameter.kind == ParameterKind::choice) {
        // Few choices go together, and most go with the default.
        values.resize(parameter.role == ParameterRole::interface ? values.size()
                                                                 : values.size() * 3 / 2);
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
    return varies_numbers && parameter.role > ParameterRole::batch_stride
               ? std::vector<std::string>{"", "", "2"}
               : std::vector<std::string>{""};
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

// There are too many combinations to try each.
void add_sampled_forms(const Probe& probe, bool varies_numbers, std::vector<RoutineForm>& forms) {
    constexpr int kSamples = 2500;
    std::mt19937_64 random(1);
    std::set<std::vector<std::string>> samples;
    for (int turn = 0; turn < kSamples; ++turn) {
        std::vector<std::string> params;
        for (std::size_t position = 0; position < probe.parameters.size(); ++position) {
            const Parameter& parameter = probe.parameters[position];
            const std::vector<std::string> values =
                values_to_try(parameter, position, varies_numbers);
            if (const std::string& value = values[random() % values.size()]; !value.empty()) {
                params.push_back(formatted("\"{}\": {}", parameter.name, value));
            }
        }
        if (samples.insert(params).second) {
            add_form(probe, params, forms);
        }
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
    add_sampled_forms(probe, false, forms);
    if (forms.empty()) {
        throw std::logic_error(formatted("no small case of {} is legal", probe.name));
    }
    return forms;
}

std::vector<RoutineForm> every_routine_form() {
    std::vector<RoutineForm> forms;
    for (const Probe& probe : all_probes()) {
        if (!probe.libraries.empty()) {
            add_sampled_forms(probe, false, forms);
            add_sampled_forms(probe, probe.is_routine(), forms);
        }
    }
    return forms;
}
