#include "forms.h"

#include "support/files.h"
#include "worker/host/host_device.h"

#include <random>
#include <set>

using namespace culimit;

namespace {

const DeviceFacts& facts() {
    static const DeviceFacts of_host = host_facts();
    return of_host;
}

// As JSON. An empty one leaves the parameter to its default.
std::vector<std::string> values_to_try(const Parameter& parameter, std::size_t position,
                                       bool varies_numbers) {
    std::vector<std::string> values;
    values.reserve(parameter.choices.size());
    for (const std::string_view choice : parameter.choices) {
        values.push_back(formatted("\"{}\"", choice));
    }
    // Most options exclude each other, or need FP8.
    if (parameter.role == ParameterRole::option || parameter.role == ParameterRole::check) {
        values.resize(std::min<std::size_t>(values.size(), 16));
        values.insert(values.end(), parameter.kind == ParameterKind::flag ? 1 : 0, "true");
        values.resize(std::max<std::size_t>(1, values.size() * 8));
        return values;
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
        // Many routines need m >= n >= k, and some powers of two.
        return {std::to_string(32 >> position)};
    }
    if (parameter.role == ParameterRole::size || parameter.role == ParameterRole::workspace) {
        return {"", std::to_string(parameter.least == 0 ? 0 : parameter.least + 1)};
    }
    return varies_numbers && parameter.role > ParameterRole::batch_stride
               ? std::vector<std::string>{"", "", "2"}
               : std::vector<std::string>{""};
}

void add_form(const Probe& probe, const std::vector<std::string>& params,
              std::vector<Plan>& forms) {
    try {
        forms.push_back(plan_of_entry(
            formatted(R"({{"probe": "{}", "params": {{{}}}}})", probe.name, joined(params, ", "))));
    } catch (const InputError&) {
        // Not all choices go together.
    }
}

// There are too many combinations to try each.
void add_sampled_forms(const Probe& probe, bool varies_numbers, std::vector<Plan>& forms) {
    const std::size_t count =
        probe.name == "gemm" || !probe.is_routine() ? 2500 : 8 * probe.parameters.size();
    std::mt19937_64 random(1);
    std::set<std::vector<std::string>> samples;
    for (std::size_t turn = 0; turn < count; ++turn) {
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
    std::vector<const LibraryCall*> calls;
    for (const Step& step : plan.steps) {
        const LibraryCall* const call = std::get_if<LibraryCall>(&step.action);
        if (call != nullptr &&
            (step.subject || call->purpose == LibraryCall::Purpose::create_handle)) {
            calls.push_back(call);
        }
    }
    if (const Burn* const burn = plan.burn()) {
        for (const LibraryCall& call : burn->set_up) {
            calls.push_back(&call);
        }
        for (const LibraryCall& product : burn->products) {
            calls.push_back(&product);
        }
    }
    return calls;
}

Job job_of_entry(const std::string& entry) {
    Case one = expand({read_scenario({"s.json", R"({"cases": [)" + entry + "]}"})}, facts()).at(0);
    one.job.salt = case_salt(1, one.id, 0);
    return one.job;
}

Plan plan_on_host(const Job& job) {
    return make_plan(job, facts());
}

Plan plan_of_entry(const std::string& entry) {
    return plan_on_host(job_of_entry(entry));
}

Named<std::vector<Job>> small_jobs() {
    const std::string more = R"({"cases": [
        {"probe": "gemm", "params": {"m": 7, "n": 5, "k": 3}, "sweep": {"api": ["cublas", "gemmex64", "cublaslt"]}},
        {"probe": "gemv", "params": {"m": 7, "n": 5}}, {"probe": "level1", "params": {"n": 7, "routine": "copy"}}]})";
    Named<std::vector<Job>> jobs;
    for (Case& one :
         expand({read_scenario({"routines.json", read_file("scenarios/routines.json", kMiB)}),
                 read_scenario({"s.json", more})},
                facts())) {
        one.job.salt = case_salt(1, one.id, 0);
        entry_named(jobs, one.job.probe).push_back(one.job);
    }
    return jobs;
}

Named<std::vector<Plan>> small_plans() {
    Named<std::vector<Plan>> plans;
    for (const auto& [routine, jobs] : small_jobs()) {
        std::ranges::transform(jobs, std::back_inserter(entry_named(plans, routine)), plan_on_host);
    }
    return plans;
}

std::vector<Plan> every_routine_form() {
    std::vector<Plan> forms;
    for (const Probe& probe : all_probes()) {
        if (!probe.libraries.empty()) {
            add_sampled_forms(probe, false, forms);
            add_sampled_forms(probe, probe.is_routine(), forms);
        }
    }
    return forms;
}
