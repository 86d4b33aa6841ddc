#include "runner/record/saved_run.h"

#include "model/case_id.h"
#include "model/result/coverage_counter.h"
#include "runner/record/journal.h"
#include "support/json.h"

#include <cstring>
#include <set>
#include <unordered_map>

namespace culimit {
namespace {

constexpr u64 kLargestReport = 2 * kGiB;

bool holds_run(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / kReportFile, ignored) || fs::exists(folder / kJournalFile, ignored);
}

void require_keys(const Json& object, std::initializer_list<const char*> keys,
                  std::string_view place) {
    for (const char* const key : keys) {
        if (!object.contains(key)) {
            throw ValueError(formatted("{} has no '{}'", place, key));
        }
    }
}

std::vector<Result> read_cases(const Json& list) {
    std::vector<Result> cases;
    std::set<std::string_view> ids;
    for (const Json& entry : list.get_ref<const Json::array_t&>()) {
        const std::string place = formatted("cases[{}]", cases.size());
        require_keys(entry, {"id", "verdict", "outcome"}, place);
        try {
            cases.push_back(decode<Result>(entry));
        } catch (const std::exception& error) {
            throw ValueError(formatted("{}: {}", place, error.what()));
        }
        if (!ids.insert(entry["id"].get_ref<const std::string&>()).second) {
            throw ValueError(formatted("{}: the id '{}' is there twice", place, cases.back().id));
        }
    }
    return cases;
}

std::optional<Telemetry> telemetry_in(const Json& report) {
    return report.contains("telemetry") ? std::optional(decode<Telemetry>(report["telemetry"]))
                                        : std::nullopt;
}

std::optional<HuntRecord> hunt_in(const Json& report) {
    if (!report.contains("coverage")) {
        return std::nullopt;
    }
    return HuntRecord{decode<Coverage>(report["coverage"]),
                      decode<std::vector<Finding>>(report.value("findings", Json::array()))};
}

void catch_up_with_hunt(Report& report, std::vector<Finding> findings) {
    HuntRecord& hunt = report.hunt ? *report.hunt : report.hunt.emplace();
    for (Finding& finding : findings) {
        hunt.keep(std::move(finding));
    }
    CoverageCounter counter(hunt.coverage);
    for (const Result& result : report.cases) {
        counter.count(result);
    }
}

Report parse_report(std::string_view text) {
    const Json json = Json::parse(text);
    require_keys(json, {"format"}, "it is not a culimit report: it");
    if (const u64 format = decode<u64>(json["format"]); format > kFormat) {
        throw ValueError(
            formatted("format {} needs a newer culimit; this one reads up to {}", format, kFormat));
    }
    require_keys(json, {"environment", "complete", "cases"}, "it");
    const int code = decode<u8>(json.value("exit_code", Json(kExitPassed)));
    const bool complete = json["complete"].get<bool>();
    return {decode<RunHead>(json),
            read_cases(json["cases"]),
            {.stopped = complete ? "" : json.value("stopped", "it was not finished"),
             .signal = std::max(0, code - kExitSignalBase),
             .could_not_test = !complete && code == kExitCouldNotTest,
             .wall_s = json.value("wall_s", 0.0),
             .final = complete || json.contains("exit_code")},
            decode<std::vector<KnownFaultCount>>(json.value("known_faults", Json::array())),
            telemetry_in(json),
            hunt_in(json)};
}

void catch_up(Report& report, JournalContent journal) {
    report.head = std::move(journal.head);
    report.ending = {.stopped = "it was killed, or is still going on",
                     .could_not_test = true,
                     .wall_s = report.ending.wall_s,
                     .final = false};
    std::unordered_map<std::string, std::size_t> positions;
    for (const Result& result : report.cases) {
        positions.emplace(result.id, positions.size());
    }
    const auto entry_of = [&](const std::string& id) -> Result& {
        const auto [found, is_new] = positions.emplace(id, positions.size());
        return is_new ? report.cases.emplace_back(
                            Result{.id = id, .scenario = id.substr(0, id.find('/'))})
                      : report.cases[found->second];
    };
    for (Result& result : journal.results) {
        Result& entry = entry_of(result.id);
        entry = std::move(result);
    }
    if (!journal.in_flight.empty()) {
        Result& lost = entry_of(journal.in_flight);
        lost.verdict = Verdict::error;
        lost.skip.reset();
        lost.seen.reason = "it was in flight where the journal ends";
    }
    if (report.head.options.hunt) {
        catch_up_with_hunt(report, std::move(journal.findings));
    }
}

} // namespace

std::vector<fs::path> reports_named(const std::string& run) {
    std::error_code ignored;
    const fs::path path(run);
    if (!fs::is_directory(path, ignored)) {
        return {path.filename() == kJournalFile ? path.parent_path() / kReportFile : path};
    }
    if (holds_run(path)) {
        return {path / kReportFile};
    }
    std::vector<fs::path> reports;
    // A cluster's folder has one for each node, and there one for each GPU.
    for (const char* const pattern : {"*", "*/*"}) {
        for (const fs::path& folder : glob_in(path, pattern)) {
            if (holds_run(folder)) {
                reports.push_back(folder / kReportFile);
            }
        }
    }
    if (reports.empty()) {
        throw InputError(formatted("{}: the folder holds no run", run));
    }
    std::sort(reports.begin(), reports.end(), [](const fs::path& left, const fs::path& right) {
        return strverscmp(left.c_str(), right.c_str()) < 0;
    });
    return reports;
}

fs::path one_report_named(const std::string& run) {
    const std::vector<fs::path> reports = reports_named(run);
    if (reports.size() > 1) {
        throw InputError(formatted("{}: the folder holds {} runs; name one, such as {}", run,
                                   reports.size(), reports.front().parent_path().string()));
    }
    return reports.front();
}

Report load_report(const fs::path& file) {
    std::error_code ignored;
    const fs::path journal = file.parent_path() / kJournalFile;
    const bool has_journal = file.filename() == kReportFile && fs::exists(journal, ignored);
    Report report{.ending = {.final = false}};
    if (!has_journal || fs::exists(file, ignored)) {
        const std::string text = read_file(file, kLargestReport);
        try {
            report = parse_report(text);
        } catch (const std::exception& error) {
            throw InputError(
                formatted("{}: cannot use the report: {}", file.string(), error.what()));
        }
    }
    if (has_journal && !report.ending.final) {
        catch_up(report, read_journal(journal));
    }
    return report;
}

Report parts_beside_journal(const fs::path& file) {
    try {
        const Json report = Json::parse(read_file(file, kLargestReport));
        return {.ending = {.wall_s = report.value("wall_s", 0.0)},
                .telemetry = telemetry_in(report),
                .hunt = hunt_in(report)};
    } catch (const std::exception&) {
        return {};
    }
}

const Result& find_case(const Report& report, const std::string& id) {
    std::vector<const Result*> matches;
    for (const Result& result : report.cases) {
        if (result.id == id) {
            return result;
        }
        if (id_matches(result.id, {id})) {
            matches.push_back(&result);
        }
    }
    if (matches.size() != 1) {
        throw InputError(matches.empty()
                             ? formatted("{}: the run has no such case", id)
                             : formatted("{}: {} match; name one, such as {}", id,
                                         counted(matches.size(), "case"), matches.front()->id));
    }
    return *matches.front();
}

} // namespace culimit
