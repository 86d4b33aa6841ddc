#include "output/formats/operator_text.h"

#include "model/operators/steps.h"
#include "output/formats/hunt_text.h"

namespace culimit {
namespace {

std::string some_of(const std::vector<std::string>& names) {
    constexpr std::size_t kMostNames = 6;
    return names.size() <= kMostNames
               ? joined(names, ", ")
               : formatted("{} and {} more", joined(std::span(names).first(kMostNames - 1), ", "),
                           names.size() - kMostNames + 1);
}

std::string gap_of(const std::string& name, const OperatorCoverage& own, const Coverage& all) {
    const auto left_out = std::ranges::find(all.left_out, name, &LeftOut::routine);
    return !own.ended.empty()   ? own.ended
           : !own.doubt.empty() ? "a failure is not accused, since " + own.doubt
           : own.cases == 0 && left_out != all.left_out.end()
               ? "no case could be checked; " + left_out->reason
           : own.cases == 0         ? "no case was checked before the hunt ended"
           : !own.unchecked.empty() ? formatted("its {} repeats along no axis that was enlarged",
                                                joined(own.unchecked, " and "))
           : own.most_elements <= u64{1} << 31 ? "no case passed 2^31 elements"
                                               : "";
}

} // namespace

std::vector<std::string> operator_finding_lines(const Finding& finding) {
    return {
        formatted("{}{}{} ({})",
                  finding.bytes > 0U ? formatted("it takes {}; ", human_bytes(*finding.bytes)) : "",
                  finding.nearest_ok ? "right with " + neighbour_text(finding)
                                     : "no adjacent size was found to be right",
                  finding.repeats == 0 ? "; it was not repeated" : "", finding.example.id)};
}

std::vector<std::string> operator_gap_lines(const Report& report) {
    const Coverage& coverage = report.hunt.value().coverage;
    Named<std::vector<std::string>> by_reason;
    for (const auto& [name, own] : coverage.by_operator) {
        if (const std::string gap = gap_of(name, own, coverage); !gap.empty()) {
            entry_named(by_reason, gap).push_back(name);
        }
    }
    std::vector<std::string> lines;
    for (const auto& [reason, names] : by_reason) {
        lines.push_back(formatted("{}: {}", some_of(names), reason));
    }
    for (const Result& result : report.cases) {
        if (result.verdict == Verdict::error && result.probe == kOperatorProbe) {
            lines.insert(lines.end(), result.seen.traceback.begin(), result.seen.traceback.end());
        }
    }
    return lines;
}

std::vector<std::string> operator_limit_lines(const Report& report) {
    const Coverage& coverage = report.hunt.value().coverage;
    std::vector<std::string> names;
    for (const Refusal& refusal : coverage.refusals) {
        if (find_named(coverage.by_operator, refusal.call) != nullptr) {
            add_missing(names, {refusal.call});
        }
    }
    if (names.empty()) {
        return {};
    }
    return {some_of(names) + ": a size was refused with an error; the HTML report has each"};
}

Table operators_table(const HuntRecord& hunt) {
    Table table{{"Operator", "Cases", "Most elements", "Findings", "Not tested"}};
    for (const auto& [name, own] : hunt.coverage.by_operator) {
        table.rows.push_back({name, with_commas(own.cases), with_commas(own.most_elements),
                              with_commas(std::ranges::count(hunt.findings, name, &Finding::call)),
                              gap_of(name, own, hunt.coverage)});
    }
    return table;
}

} // namespace culimit
