#include "runner/record/head_differences.h"

#include "support/json.h"

namespace culimit {
namespace {

// Without what may rightly change between a run and its resumption.
Json binding_part(RunHead head) {
    head.format = 0;
    head.version.clear();
    head.command.clear();
    head.started.clear();
    head.scenarios.clear();
    head.known_lists.clear();
    head.baseline.reset();
    head.spec.reset();
    head.options.node.clear();
    head.warnings.clear();
    head.options.max_temperature_c.reset();
    if (std::optional<HuntOptions>& hunt = head.options.hunt) {
        hunt = HuntOptions{hunt->names};
    }
    // The environment names what these two led to.
    head.options.device.clear();
    head.options.all_devices.reset();
    head.options.toolkit.clear();
    head.environment.host = {};
    head.environment.visible_gpus.reset();
    head.environment.device_number.reset();
    head.environment.variables.clear();
    if (std::optional<DeviceFacts>& device = head.environment.device) {
        device = DeviceFacts{.kind = device->kind, .name = device->name, .uuid = device->uuid};
    }
    return encode(head);
}

void compare(const Json& then, const Json& now, const std::string& path,
             std::vector<std::string>& found) {
    if (!then.is_object() || !now.is_object()) {
        const auto shown = [](const Json& value) {
            return value.is_null() ? "none" : value.is_object() ? "present" : dump(value);
        };
        if (then != now) {
            found.push_back(formatted("{} was {} and is now {}", path, shown(then), shown(now)));
        }
        return;
    }
    Json both = then;
    both.update(now);
    for (const auto& member : both.items()) {
        const std::string& key = member.key();
        compare(then.value(key, Json()), now.value(key, Json()),
                path.empty() ? key : formatted("{}.{}", path, key), found);
    }
}

} // namespace

CULIMIT_JSON_TEXT(RunHead);

std::vector<std::string> differences(const RunHead& then, const RunHead& now) {
    std::vector<std::string> found;
    compare(binding_part(then), binding_part(now), "", found);
    // As the journal would hold them, where bytes that are not UTF-8 have been replaced.
    const auto same_text = [](const ScenarioSource& left, const ScenarioSource& right) {
        return dump(left.text) == dump(right.text) &&
               to_json_text(left.files) == to_json_text(right.files);
    };
    if (!std::equal(then.scenarios.begin(), then.scenarios.end(), now.scenarios.begin(),
                    now.scenarios.end(), same_text)) {
        found.emplace_back(
            "the scenarios are not the same; name none, and the journal's own are used");
    }
    if (!std::equal(then.known_lists.begin(), then.known_lists.end(), now.known_lists.begin(),
                    now.known_lists.end(), same_text)) {
        found.emplace_back("the lists of --known are not the same");
    }
    return found;
}

} // namespace culimit
