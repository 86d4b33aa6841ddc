// A run in the forms that people and their tools read.
#pragma once

#include "model/result/failure_groups.h"
#include "output/formats/document.h"

namespace culimit {

inline constexpr std::string_view kReportPageFile = "report.html";

std::string report_junit(const Report& report);
std::string report_markdown(const Report& report);
// One file, which loads nothing from outside.
std::string report_html(const Report& report);

// Parts that a bug filing has too.
Table environment_table(const RunHead& head);
// What was expected and what happened, the right neighbour, and how often.
void add_failure_facts(Table& facts, const Report& report, const FailureGroup& group);

} // namespace culimit
