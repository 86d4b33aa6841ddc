#include "output/formats/hunt_text.h"

#include "model/result/kernel_names.h"
#include "output/formats/exposure_text.h"
#include "output/formats/operator_text.h"
#include "output/terminal/caveats.h"
#include "output/terminal/result_text.h"

namespace culimit {
namespace {

Table coverage_table(const HuntRecord& hunt) {
    Table table{{"Routine", "Kernels", "Cases", "Findings", "Ended early"}};
    for (const auto& [name, routine] : hunt.coverage.routines) {
        const auto findings =
            std::count_if(hunt.findings.begin(), hunt.findings.end(),
                          [&name = name](const Finding& one) { return one.example.probe == name; });
        table.rows.push_back({name, with_commas(routine.kernels), with_commas(routine.cases),
                              with_commas(findings), routine.ended});
    }
    return table;
}

Table left_out_table(const HuntRecord& hunt) {
    Table table{{"Routine", "Calls", "The first"}};
    for (const LeftOut& calls : hunt.coverage.left_out) {
        table.rows.push_back(
            {calls.routine, with_commas(calls.calls),
             calls.known.empty() ? calls.reason : formatted("{}: {}", calls.known, calls.reason)});
    }
    return table;
}

Table refusals_table(const HuntRecord& hunt) {
    constexpr std::size_t kMostAims = 2;
    Table table{{"Refusal", "Of calls with"}};
    for (const Refusal& refusal : hunt.coverage.refusals) {
        std::vector<std::string> aims = refusal.aims;
        if (aims.size() > kMostAims + 1) {
            aims.resize(kMostAims);
            aims.push_back(formatted("{} more", refusal.aims.size() - kMostAims));
        }
        const bool is_operator = find_named(hunt.coverage.by_operator, refusal.call) != nullptr;
        table.rows.push_back(
            {(is_operator ? refusal.call + ": " : "") + refusal.reason, joined(aims, "; ")});
    }
    return table;
}

std::string dense_text(const Finding& finding) {
    return !finding.dense ? ""
           : !finding.dense_case
               ? "no call without gaps could tell"
               : formatted("{} with {}",
                           finding.dense == DenseTwin::shows_it ? "wrong too" : "right",
                           assignments(finding.dense_case->params));
}

Table findings_table(const HuntRecord& hunt) {
    Table table{{"No.", "Cases", "Known as", "Finding", "Dense"}};
    for (const Finding& finding : hunt.findings) {
        table.rows.push_back(
            {std::to_string(table.rows.size() + 1), with_commas(finding.count),
             finding.known.empty() ? "new" : finding.known,
             formatted("{}{}{}{}", finding.title, finding.kernel.empty() ? "" : ", in ",
                       families_text(finding.kernel),
                       finding.bytes > 0U ? ", with " + human_bytes(*finding.bytes) : ""),
             dense_text(finding)});
    }
    return table;
}

std::vector<std::string> miscompile_lines(const Finding& finding) {
    std::vector<std::string> lines{formatted(
        "wrong: {} ({})", detail_text(finding.example.params, "program"), finding.example.id)};
    if (!finding.workaround.empty()) {
        lines.push_back("workaround: " + finding.workaround);
    }
    return lines;
}

} // namespace

std::string describe(const HuntRecord& hunt) {
    const auto known = std::count_if(hunt.findings.begin(), hunt.findings.end(),
                                     [](const Finding& one) { return !one.known.empty(); });
    const Coverage& coverage = hunt.coverage;
    std::vector<std::string> reached;
    if (coverage.kernels != 0 || (!coverage.programs && !coverage.operators)) {
        reached.push_back(counted(coverage.kernels, "kernel"));
    }
    if (coverage.programs) {
        reached.push_back(counted(*coverage.programs, "program"));
    }
    if (coverage.operators) {
        reached.push_back(counted(*coverage.operators, "operator"));
    }
    return formatted("{}, {}, {}{}", joined(reached, ", "), counted(coverage.cases, "case"),
                     counted(hunt.findings.size(), "finding"),
                     known != 0 ? formatted(" ({} known)", known) : "");
}

std::string headline_of(const Report& report) {
    return report.hunt ? describe(*report.hunt) : describe_results(report);
}

std::string neighbour_text(const Finding& finding) {
    if (!finding.nearest_ok) {
        return {};
    }
    const Named<Scalar>& right = finding.nearest_ok->params;
    Named<Scalar> changed;
    std::copy_if(right.begin(), right.end(), std::back_inserter(changed),
                 [&](const auto& param) { return !contains(finding.example.params, param); });
    for (const auto& [name, value] : finding.example.params) {
        if (find_named(right, name) == nullptr) {
            changed.emplace_back(name, std::string("its default"));
        }
    }
    return assignments(changed);
}

std::vector<std::string> finding_lines(const Finding& finding) {
    if (!finding.source.empty()) {
        return miscompile_lines(finding);
    }
    if (finding.bytes) {
        return operator_finding_lines(finding);
    }
    constexpr std::size_t kLongestName = 160;
    std::vector<std::string> lines{
        formatted("wrong: {} ({})", assignments(finding.example.params), finding.example.id),
        finding.nearest_ok ? "right: the same with " + neighbour_text(finding)
                           : "right: no similar call passed"};
    if (finding.dense) {
        lines.push_back("dense: " + dense_text(finding));
    }
    for (const std::string_view kernel : split_kernels(finding.kernel)) {
        lines.push_back(formatted("kernel: {}{}", cut_to(std::string(kernel), kLongestName),
                                  kernel.size() > kLongestName ? "..." : ""));
    }
    if (finding.repeats == 0) {
        lines.emplace_back(finding.outcome == Outcome::fault
                               ? "It was not repeated, which needs --allow-faults."
                               : "It was not repeated.");
    }
    return lines;
}

Named<Table> hunt_tables(const HuntRecord& hunt) {
    Named<Table> tables{{std::string(kExposureHeading), exposure_table(hunt)},
                        {"Coverage", coverage_table(hunt)},
                        {"Operators", operators_table(hunt)},
                        {"Left out", left_out_table(hunt)},
                        {"Limits that the libraries state", refusals_table(hunt)},
                        {"Findings", findings_table(hunt)}};
    std::erase_if(tables, [](const auto& table) { return table.second.rows.empty(); });
    return tables;
}

} // namespace culimit
