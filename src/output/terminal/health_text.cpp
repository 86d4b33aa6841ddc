#include "output/terminal/health_text.h"

namespace culimit {

std::string coverage_remark(const std::vector<std::string>& not_covered) {
    return not_covered.empty() ? "" : "; not covered: " + joined(not_covered, ", ");
}

std::string verdict_text(const Assessment& assessment) {
    return formatted("{}{}", name_of(assessment.health), coverage_remark(assessment.not_covered));
}

std::vector<std::string> health_lines(const Assessment& assessment) {
    std::vector<std::string> lines = assessment.reasons;
    for (const std::string& step : assessment.next) {
        lines.push_back("Next: " + step);
    }
    for (const std::string& note : assessment.notes) {
        lines.push_back("Note: " + note);
    }
    return lines;
}

Style style_of(Health health) {
    return health == Health::good  ? Style::good
           : health == Health::bad ? Style::bad
                                   : Style::notice;
}

void show_health(Console& console, const Report& report) {
    if (report.head.environment.device.value().kind == DeviceKind::host) {
        return;
    }
    const Assessment assessment = assess(report);
    console.line(style_of(assessment.health), formatted("Health: {}", name_of(assessment.health)),
                 coverage_remark(assessment.not_covered));
    for (const std::string& line : health_lines(assessment)) {
        console.line("  " + line);
    }
    if (const u64 gpus = Card(report).devices_on_node();
        gpus > 1 && !report.head.options.all_devices) {
        console.line(
            Style::notice,
            formatted("This run tests only 1 of the {} GPUs here; '--device all' tests each.",
                      gpus));
    }
}

} // namespace culimit
