#include "scenario/one_case/one_case.h"

#include "scenario/case.h"
#include "scenario/one_case/call_entry.h"
#include "scenario/user_code/small_case.h"
#include "support/json.h"

#include <cmath>
#include <filesystem>

namespace culimit {
namespace {

Json entry_of(const Result& result, const Named<Scalar>& params) {
    Json entry{{"name", result.probe}, {"probe", result.probe}, {"params", encode(params)}};
    if (result.guard != Guard::canary) {
        entry["guard"] = name_of(result.guard);
    }
    if (result.inject) {
        entry["inject"] = result.inject->index ? Json{{"corrupt", *result.inject->index}}
                                               : Json(name_of(result.inject->kind));
    }
    // A load's time-out is of one turn of its work.
    if (result.seen.outcome == Outcome::timeout && result.wall_ms &&
        find_named(params, kDurationParameter) == nullptr) {
        entry["timeout"] = formatted(
            "{}s", std::max(1.0, std::floor(*result.wall_ms / 1000 /
                                            static_cast<double>(result.runs.value_or(1)))));
    }
    return entry;
}

ScenarioSource scenario_of(std::string_view name, std::string_view id, std::vector<Json> entries,
                           std::vector<SourceFile> files = {}) {
    return {formatted("{}.json", name),
            dump({{"name", name},
                  {"description", formatted("From the case {}", id)},
                  {"cases", std::move(entries)}},
                 2) +
                '\n',
            false, std::move(files)};
}

// With defaults filled in, and every value checked against the probe's table.
Case case_of(ScenarioSource source, std::string_view id, const RunHead& head) {
    source.file = formatted("the case {}", id);
    return expand({read_scenario(std::move(source))},
                  head.environment.device.value_or(DeviceFacts{}))
        .front();
}

Job job_of(ScenarioSource source, std::string_view id, const RunHead& head) {
    return case_of(std::move(source), id, head).job;
}

Named<Scalar> values_with(const Named<Scalar>& params, const Result& result, const RunHead& head) {
    return job_of(scenario_of("case", result.id, std::vector<Json>(1, entry_of(result, params))),
                  result.id, head)
        .params;
}

// Its parameters, without those that their defaults would give.
Named<Scalar> essential_params(const Result& result, const RunHead& head) {
    Named<Scalar> kept = without_vars(result.probe, result.params);
    for (auto& [name, value] : kept) {
        // What the run chose for it.
        const Scalar* const chosen = find_named(result.seen.details, name);
        value = chosen != nullptr && value == Scalar("auto") ? *chosen : value;
    }
    const Named<Scalar> all = values_with(kept, result, head);
    for (const auto& param : all) {
        Named<Scalar> fewer = kept;
        std::erase(fewer, param);
        try {
            kept = values_with(fewer, result, head) == all ? fewer : kept;
        } catch (const InputError&) {
            // It has no default, or the default does not suit the rest.
        }
    }
    return kept;
}

} // namespace

Named<Scalar> current_params(const Result& result, const RunHead& head) {
    return values_with(without_vars(result.probe, result.params), result, head);
}

OneCase::OneCase(const Result& result, const RunHead& head, const std::string& path_in_package)
    : result_(result), head_(head) {
    if (!runs_users_code(result.probe)) {
        entry_ = dump(entry_of(result, essential_params(result, head)));
        return;
    }
    const std::shared_ptr<const CaseSpec>& spec = spec_ = spec_of(result, head);
    Json entry = entry_of(result, {});
    const UserCall& call = spec->call.value().fixed;
    const std::string main_file =
        path_in_package.empty() ? bundled_path(call) : std::string(kSourceFolder) + path_in_package;
    entry.update(call_entry(*spec, result.params, main_file));
    entry_ = dump(entry);
    for (const SourceFile& file : call.program->files) {
        files_.push_back(
            {files_.empty() ? main_file : std::string(kSourceFolder) + file.path, file.text});
    }
}

u64 OneCase::salt() const {
    return case_salt(head_.seed, result_.id, result_.evidence_run.value_or(0), result_.data_seed);
}

Named<Scalar> OneCase::params() const {
    return job_of(scenario(result_.id), result_.id, head_).params;
}

Plan OneCase::plan_on_data_of(const OneCase& other) const {
    const DeviceFacts facts = head_.environment.device.value_or(DeviceFacts{});
    const Case made = case_of(scenario(result_.id), result_.id, head_);
    Job job = made.job;
    const Named<Scalar>& details = result_.seen.details;
    job.controls.allows_rounding = find_named(details, kAllowsRounding) != nullptr;
    if (const i64* const rows = std::get_if<i64>(find_named(details, kSmallRunRows));
        rows != nullptr && job.call) {
        if (const std::optional<ShortCase> small =
                small_case(made, static_cast<u64>(*rows), facts)) {
            job.controls.small_run = as_small_run(*small);
        }
    }
    job.salt = other.salt();
    job.tests_allocation = result_.seen.error == kOutOfMemory;
    return make_plan(job, facts);
}

Named<i64> OneCase::numbers() const {
    const Json entry = Json::parse(entry_);
    Named<i64> numbers;
    for (const char* const kind : {"vars", "params"}) {
        const Json values = entry.value(kind, Json::object());
        for (const auto& member : values.items()) {
            if (member.value().is_number_integer()) {
                numbers.emplace_back(member.key(), member.value().get<i64>());
            }
        }
    }
    return numbers;
}

ScenarioSource OneCase::scenario(std::string_view id, const OneCase* neighbour) const {
    Json entry = Json::parse(entry_);
    if (!result_.expect.empty() && !result_.limit) {
        entry["expect"] = encode(result_.expect);
    }
    std::vector<Json> entries(1, entry);
    if (neighbour != nullptr) {
        entries.insert(entries.begin(), Json::parse(neighbour->entry_))->at("name") = "neighbour";
    }
    for (Json& one : entries) {
        if (result_.probe == kOperatorProbe && one["params"].contains("python")) {
            one["params"]["python"] = kBundledOperators;
        }
        one["data_seed"] = formatted("{:016x}", salt());
    }
    return scenario_of("case", id, std::move(entries), files_);
}

ScenarioSource OneCase::swept(const std::string& name, const std::vector<i64>& values) const {
    Json entry = Json::parse(entry_);
    entry["params"].erase(name);
    entry["sweep"][name] = values;
    if (!spec_) {
        return scenario_of("bisect", result_.id, std::vector<Json>(1, entry));
    }
    const CallSpec& call = spec_->call.value();
    std::vector<SourceFile> files = files_;
    // A library, and the modules that Python imports, are still where the run found them.
    if (!call.fixed.is_compiled()) {
        entry["params"][call.file_key] = call.fixed.file;
        for (SourceFile& file : files) {
            file.path = std::filesystem::path(call.fixed.file).lexically_normal();
        }
    }
    ScenarioSource source = scenario_of("bisect", result_.id, std::vector<Json>(1, entry), files);
    source.folder = call.fixed.folder;
    return source;
}

} // namespace culimit
