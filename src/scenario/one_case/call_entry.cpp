#include "scenario/one_case/call_entry.h"

#include "model/result/failure_groups.h"
#include "scenario/case.h"
#include "scenario/setting_reader.h"

namespace culimit {

Json as_written(const JsonNode& node) {
    using Kind = JsonNode::Kind;
    if (node.kind != Kind::list && node.kind != Kind::object) {
        const std::optional<i64> plain = plain_integer(node.text);
        return node.kind == Kind::boolean           ? Json(node.flag())
               : node.kind == Kind::number && plain ? Json(*plain)
                                                    : Json(node.text);
    }
    Json written = node.kind == Kind::list ? Json::array() : Json::object();
    for (const JsonNode& child : node.children) {
        (node.kind == Kind::list ? written.emplace_back() : written[child.key]) = as_written(child);
    }
    return written;
}

std::shared_ptr<const CaseSpec> spec_of(const Result& result, const RunHead& head) {
    for (const ScenarioSource& source : head.scenarios) {
        Scenario scenario = read_scenario(source);
        std::erase_if(scenario.cases, [&](const auto& spec) {
            return !spec->call || spec->group != sweep_of(result.id);
        });
        for (const Case& one :
             expand({scenario}, head.environment.device.value_or(DeviceFacts{}))) {
            if (one.id == result.id) {
                return one.spec;
            }
        }
    }
    throw InputError(formatted("{}: the run's scenarios have no such case", result.id));
}

Json call_entry(const CaseSpec& spec, const Named<Scalar>& values, const std::string& main_file) {
    Json entry{{"vars", Json::object()}, {"params", Json::object()}};
    for (const auto& [name, value] : values) {
        const Parameter* const parameter = spec.probe->find(name);
        const Setting* const setting = find_named(spec.settings, name);
        if (setting != nullptr && parameter != nullptr &&
            setting->written == parameter->default_value) {
            continue;
        }
        // What depends on no other of its numbers is fixed, a fact of the device too. A fraction
        // stays exact.
        const std::vector<std::string> names =
            setting != nullptr ? names_in(setting->expression()) : std::vector<std::string>{};
        const bool follows = std::any_of(names.begin(), names.end(), is_name) ||
                             (setting != nullptr && std::holds_alternative<double>(value));
        entry[parameter != nullptr ? "params" : "vars"][name] =
            follows ? Json(setting->written) : encode(value);
    }
    const CallSpec& call = spec.call.value();
    Json& params = entry["params"];
    for (const JsonNode& param : call.written) {
        params[param.key] = as_written(param);
    }
    params[call.file_key] = main_file;
    // The folders to search are gone, since all the files lie in one.
    params.erase("options");
    if (!call.fixed.program->options.empty()) {
        params["options"] = call.fixed.program->options;
    }
    return entry;
}

} // namespace culimit
