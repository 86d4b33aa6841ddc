#include "scenario/one_case/kernel_entry.h"

#include "model/result/failure_groups.h"
#include "scenario/case.h"
#include "scenario/setting_reader.h"

namespace culimit {
namespace {

Json as_written(const Setting& setting) {
    const std::optional<i64> plain = plain_integer(setting);
    return plain ? Json(*plain) : Json(setting.written);
}

Json argument_entry(const ArgumentSpec& argument) {
    const KernelArgument& fixed = argument.fixed;
    Json entry{{"name", fixed.name},
               {argument.is_buffer ? "buffer" : "scalar", name_of(fixed.type)},
               {argument.is_buffer ? "count" : "value", as_written(argument.number)}};
    const auto add_if = [&](bool applies, const char* key, const Json& value) {
        if (applies) {
            entry[key] = value;
        }
    };
    add_if(!fixed.fill.empty(), "fill", fixed.fill);
    add_if(!fixed.expect.empty(), "expect", fixed.expect);
    add_if(argument.atol.has_value(), "atol", argument.atol.value_or(Setting{}).written);
    add_if(argument.rtol.has_value(), "rtol", argument.rtol.value_or(Setting{}).written);
    add_if(fixed.tolerance.equal_nan, "equal_nan", true);
    add_if(!fixed.checked, "check", false);
    return entry;
}

} // namespace

std::shared_ptr<const CaseSpec> spec_of(const Result& result, const RunHead& head) {
    for (const ScenarioSource& source : head.scenarios) {
        Scenario scenario = read_scenario(source);
        std::erase_if(scenario.cases, [&](const auto& spec) {
            return !spec->kernel || spec->group != sweep_of(result.id);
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

Json kernel_entry(const CaseSpec& spec, const Named<Scalar>& values) {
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
            setting != nullptr ? names_in(setting->expression) : std::vector<std::string>{};
        const bool follows = std::any_of(names.begin(), names.end(), is_name) ||
                             (setting != nullptr && std::holds_alternative<double>(value));
        entry[parameter != nullptr ? "params" : "vars"][name] =
            follows ? Json(setting->written) : encode(value);
    }
    const KernelSpec& kernel = spec.kernel.value();
    Json& params = entry["params"];
    params["source"] = std::string(kSourceFolder) + kernel.program->files.front().path;
    if (!kernel.program->options.empty()) {
        params["options"] = kernel.program->options;
    }
    for (const ArgumentSpec& argument : kernel.arguments) {
        params["args"].push_back(argument_entry(argument));
    }
    return entry;
}

} // namespace culimit
