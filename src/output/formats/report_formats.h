// A run in the forms that people and their tools read.
#pragma once

#include "model/result/failure_groups.h"
#include "output/formats/document.h"

#include <functional>

namespace culimit {

std::string report_junit(const Report& report);
std::string report_markdown(const Report& report);
// One file, which loads nothing from outside.
std::string report_html(const Report& report);

// Such as "The card is bad", where that is why the run did not pass; otherwise empty.
std::string card_verdict_of(const Report& report);
// That, and how its cases went.
std::string verdict_line_of(const Report& report);

// Parts that a bug filing has too.
Table environment_table(const Report& report);
// What was expected and what happened, the right neighbour, and how often.
void add_failure_facts(Table& facts, const Report& report, const FailureGroup& group,
                       Repeats of_reproducer = {});

// For several runs, whose reports are read one at a time, by their positions.
using ReportReader = std::function<Report(std::size_t)>;
std::string runs_junit(const std::vector<std::string>& labels, const ReportReader& read);
Document runs_document(const std::vector<std::string>& labels, const ReportReader& read);

} // namespace culimit
