#include "runner/sanitizer/log.h"

#include <regex>
#include <sstream>

namespace culimit {
namespace {

constexpr std::string_view kPrefix = "=========";
constexpr std::size_t kLongestLine = 1000;
constexpr std::size_t kMostRecordLines = 12;
constexpr std::size_t kMostFindings = 20;

using Record = std::vector<std::string>;

// A record is a line at the margin and the indented lines under it.
std::vector<Record> records_of(const std::string& log) {
    std::vector<Record> records;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        const std::string rest =
            line.starts_with(kPrefix) ? cut_to(line.substr(kPrefix.size()), kLongestLine) : "";
        if (trimmed(rest).empty()) {
            continue;
        }
        if (!rest.starts_with("  ") || records.empty()) {
            records.emplace_back();
        }
        if (records.back().size() < kMostRecordLines) {
            records.back().push_back(trimmed(rest));
        }
    }
    return records;
}

// Racecheck starts its findings with these words too.
bool is_problem(const std::string& head) {
    const bool is_race = head.find("Race reported") != std::string::npos ||
                         head.find("hazard detected") != std::string::npos;
    return !is_race && (head.starts_with("Error:") || head.starts_with("Warning:") ||
                        head.starts_with("Internal Sanitizer") ||
                        head.starts_with("Target application") || head.starts_with("Unable to"));
}

// The place is like "at f()+0x70 in scale.cu:12", or in older versions "at 0x70 in
// scale.cu:12:f()".
SanitizerFinding finding_of(const Record& record) {
    static const std::regex place(R"(0x[0-9a-f]+ in (.+?):([0-9]{1,9})(?![0-9]))");
    SanitizerFinding finding{.what = record.front().substr(0, record.front().find(" at ")),
                             .printed = 1,
                             .record = record};
    for (const std::string& line : record) {
        if (std::smatch match; std::regex_search(line, match, place)) {
            finding.file = match.str(1);
            finding.line = std::stoul(match.str(2));
            break;
        }
    }
    return finding;
}

// memcheck takes a cp.async.cg to read all of its 16 bytes, though the copy reads fewer and pads
// the rest with zeros. Such a read starts inside its allocation. A library's kernels have no line
// information, and culimit's own have.
bool looks_like_padded_copy(const SanitizerFinding& finding) {
    return finding.what == "Invalid __global__ read of size 16 bytes" && !finding.line &&
           joined(finding.record, " ")
                   .find("is out of bounds and is inside the nearest allocation") !=
               std::string::npos;
}

void add_finding(std::vector<SanitizerFinding>& findings, SanitizerFinding finding) {
    const auto alike =
        std::find_if(findings.begin(), findings.end(), [&](const SanitizerFinding& other) {
            return other.what == finding.what && other.place() == finding.place();
        });
    if (alike != findings.end()) {
        ++alike->printed;
    } else if (findings.size() < kMostFindings) {
        findings.push_back(std::move(finding));
    }
}

} // namespace

SanitizerReport read_sanitizer_log(SanitizerTool tool, const std::string& log, bool for_cublas) {
    static const std::regex summary(R"((?:ERROR|RACECHECK) SUMMARY: ([0-9]{1,18}) .*)");
    SanitizerReport report{tool};
    for (const Record& record : records_of(log)) {
        const std::string& head = record.front();
        if (std::smatch match; std::regex_match(head, match, summary)) {
            // A second one counts those that were not printed.
            report.errors = std::max(report.errors.value_or(0), std::stoul(match.str(1)));
        } else if (is_problem(head)) {
            if (!contains(report.problems, head) && report.problems.size() < kMostFindings) {
                report.problems.push_back(head);
            }
        } else if (head != "COMPUTE-SANITIZER") {
            SanitizerFinding finding = finding_of(record);
            const bool is_false = for_cublas && looks_like_padded_copy(finding);
            add_finding(is_false ? report.false_positives : report.findings, std::move(finding));
        }
    }
    return report;
}

} // namespace culimit
