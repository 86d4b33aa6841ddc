#include "runner/record/report_text.h"

#include "model/health/health.h"
#include "model/result/limit_table.h"
#include "support/json.h"
#include "support/rounding.h"

namespace culimit {
namespace {

template <class Item>
void append_list(std::string& text, std::string_view key, const std::vector<Item>& items) {
    text += formatted(",\n  \"{}\": [", key);
    std::string_view separator = "\n    ";
    for (const Item& item : items) {
        text.append(std::exchange(separator, ",\n    ")).append(to_json_text(item));
    }
    text += "\n  ]";
}

} // namespace

std::string report_text(const Report& report) {
    const Summary counts = report.summary();
    const std::optional<DeviceFacts>& device = report.head.environment.device;
    Json top = encode(report.head);
    top.erase("scenarios");
    top["gpu_tested"] =
        device && device->kind == DeviceKind::cuda && counts.pass + counts.fail + counts.known != 0;
    if (device && device->kind == DeviceKind::host) {
        top["note"] = "No GPU was tested: the kernels ran on the CPU.";
    }
    top["complete"] = report.ending.stopped.empty();
    if (!report.ending.stopped.empty()) {
        top["stopped"] = report.ending.stopped;
    }
    if (report.ending.final) {
        top["exit_code"] = report.exit_code();
    }
    top["wall_s"] = rounded(report.ending.wall_s, 3);
    if (report.ending.suspended_s > 0) {
        top["suspended_s"] = rounded(report.ending.suspended_s, 3);
    }
    top["summary"] = encode(counts);
    top["health"] = encode(assess(report));
    if (!report.known_faults.empty()) {
        top["known_faults"] = encode(report.known_faults);
    }

    std::string text = dump(top, 2);
    text.resize(text.size() - std::string_view("\n}").size());
    if (const std::vector<LimitRow> limits =
            limit_table(report.cases, device.value_or(DeviceFacts{}));
        !limits.empty()) {
        append_list(text, "limits", limits);
    }
    if (report.hunt) {
        text += ",\n  \"coverage\": " + to_json_text(report.hunt->coverage);
        append_list(text, "findings", report.hunt->findings);
    }
    if (report.telemetry) {
        text += ",\n  \"telemetry\": " + to_json_text(*report.telemetry);
    }
    append_list(text, "cases", report.cases);
    append_list(text, "scenarios", report.head.scenarios);
    return text += "\n}\n";
}

} // namespace culimit
