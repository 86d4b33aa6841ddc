#include "output/fleet/survey.h"

#include "model/health/rates.h"
#include "runner/record/run_folder.h"
#include "runner/record/saved_run.h"
#include "support/threads.h"

#include <ctime>
#include <map>
#include <set>

namespace culimit {
namespace {

i64 seconds_since_1970(const std::string& utc) {
    std::tm parts{};
    return strptime(utc.c_str(), "%FT%T", &parts) != nullptr ? timegm(&parts) : 0;
}

SeenGpus gpus_seen_by(const Card& card) {
    const RunHead& head = card.report.head;
    SeenGpus seen{.gpus = card.gpus_on_node(),
                  .devices = card.devices_on_node(),
                  .lost = card.telemetry.node.value_or(NodeGpus{}).lost,
                  .is_masked =
                      find_named(head.environment.variables, "CUDA_VISIBLE_DEVICES") != nullptr,
                  .tests_all = head.options.all_devices.has_value()};
    // A job that was given some of the GPUs is masked, and NVML may not show it the rest either.
    seen.is_whole_node =
        seen.gpus != 0 && (card.telemetry.node ? !seen.is_masked || seen.tests_all
                                               : !seen.is_masked && !card.is_slice());
    return seen;
}

CollectiveRecord collective_record_of(const Result& result) {
    constexpr double kShortestComparedSeconds = 1;
    const LoadFigures& load = result.seen.load.value();
    const CollectiveFigures& figures = load.collective.value();
    return {result.id,
            result.bytes,
            figures,
            load.seconds >= kShortestComparedSeconds ? figures.bus_gb_per_s.value_or(0) : 0,
            result.is_right() ? "" : result.seen.reason,
            result.seen.outcome};
}

Named<std::string> first_failures_of(const Report& report) {
    constexpr std::size_t kMostKept = 20;
    const std::vector<const Result*> missing = report.missing_required();
    Named<std::string> failures;
    for (const Result& result : report.cases) {
        const bool has_failed = result.verdict == Verdict::fail ||
                                result.verdict == Verdict::error ||
                                (result.verdict == Verdict::known && report.head.options.strict);
        if (failures.size() < kMostKept && (has_failed || contains(missing, &result))) {
            failures.emplace_back(result.id, (has_failed ? "" : "required, but skipped: ") +
                                                 result.seen.reason);
        }
    }
    return failures;
}

// scripts/slurm leaves NODE/, NODE.txt and NODE.exit for each node.
bool is_folder_of_job(const fs::path& folder) {
    return !glob_in(folder, "*.exit").empty();
}

// The folder that was named, unless it is just one run, and each job's folder below it.
std::set<fs::path> folders_of_nodes(const fs::path& top, const std::vector<fs::path>& reports) {
    std::set<fs::path> folders;
    for (const fs::path& report : reports) {
        fs::path below = top;
        for (const fs::path& part : report.parent_path().parent_path().lexically_relative(top)) {
            if (part != "." && part != "..") {
                folders.insert(below /= part);
            }
        }
    }
    std::erase_if(folders, std::not_fn(is_folder_of_job));
    if (reports != std::vector{top / kReportFile}) {
        folders.insert(top);
    }
    return folders;
}

void add_silent_nodes(std::vector<std::string>& names, const fs::path& folder) {
    const bool is_of_job = is_folder_of_job(folder);
    std::error_code ignored;
    const bool is_run = fs::exists(folder / kReportFile, ignored);
    for (const fs::path& entry : glob_in(folder, "*")) {
        const bool is_output =
            is_of_job && (entry.extension() == ".exit" || entry.extension() == ".txt");
        const fs::path name = is_output ? entry.stem() : entry.filename();
        if ((is_output || fs::is_directory(entry, ignored)) && !(is_run && name == kCodeFolder) &&
            runs_below(folder / name).reports.empty()) {
            add_missing(names, {printable(name.string())});
        }
    }
}

// A node's folder holds the runs of that node alone.
void place_unreadable(std::vector<SurveyedRun>& runs) {
    std::map<fs::path, std::set<std::string>> nodes;
    for (const SurveyedRun& run : runs) {
        if (run.error.empty()) {
            nodes[run.file.parent_path().parent_path()].insert(run.node);
        }
    }
    for (SurveyedRun& run : runs) {
        if (const std::set<std::string>& beside = nodes[run.file.parent_path().parent_path()];
            !run.error.empty() && beside.size() == 1) {
            run.node = *beside.begin();
        }
    }
}

} // namespace

SurveyedRun survey_card(const Card& card) {
    const Report& report = card.report;
    const Environment& environment = report.head.environment;
    const std::string& asked = report.head.options.device;
    SurveyedRun run{
        .node = environment.host.name,
        .uuid = !environment.device
                    ? (asked.starts_with("GPU-") || asked.starts_with("MIG-") ? asked : "")
                : card.facts.uuid.empty() ? card.facts.name
                                          : card.facts.uuid,
        .started_s = seconds_since_1970(report.head.started),
        .driver = environment.driver.value_or(DriverInfo{}).version,
        .facts = card.facts,
        .kind = card.kind,
        .was_reached = card.was_reached(),
        .is_slice = card.is_slice(),
        .has_readings = !card.telemetry.points.empty(),
        .board = card.board,
        .power_limit_w = card.telemetry.power_limit_w,
        .best_pcie = card.has_c2c() ? PcieLink{} : card.telemetry.best_pcie.value_or(PcieLink{}),
        .seen = gpus_seen_by(card),
        .signs = own_signs_of(card),
        .gaps = gaps_of(card),
        .figures = figures_of(card),
        .peers = peer_record_of(card),
        .infiniband = card.telemetry.infiniband,
        .spec = card.spec,
        .highest = card.telemetry.extremes(),
        .cases = report.summary(),
        .failures = first_failures_of(report)};
    for (const Result& result : report.cases) {
        if (joins_gpus(result)) {
            run.collectives.push_back(collective_record_of(result));
        }
        if (const std::optional<LoadFigures>& load = result.seen.load) {
            std::copy_if(load->links.begin(), load->links.end(), std::back_inserter(run.peer_links),
                         [](const LinkFigures& link) { return link.direct.has_value(); });
            if (is_steady(result) && !run.is_slice && load->mean_power_w &&
                load->max_temperature_c) {
                run.heats.push_back({result.id, *load->mean_power_w, *load->max_temperature_c});
            }
        }
    }
    return run;
}

Survey survey(const std::vector<std::string>& folders, const Standards& standards) {
    // Each holds a whole report for a moment.
    constexpr unsigned kMostReaders = 8;
    Survey found;
    std::set<fs::path> seen;
    for (const std::string& folder : folders) {
        std::error_code error;
        if (!fs::exists(folder, error)) {
            throw InputError(formatted("{}: there is no such folder", folder));
        }
        const auto [reports, closed_folders] =
            fs::is_directory(folder, error) ? runs_below(folder) : RunsBelow{reports_in(folder)};
        for (const fs::path& of_nodes : folders_of_nodes(folder, reports)) {
            add_silent_nodes(found.silent_nodes, of_nodes);
        }
        for (const auto& [closed, cause] : closed_folders) {
            found.runs.push_back(
                {closed, formatted("{}: cannot read the folder: {}", closed, cause)});
        }
        for (const fs::path& report : reports) {
            if (seen.insert(fs::weakly_canonical(report, error)).second) {
                found.runs.push_back({report});
            }
        }
    }
    if (found.runs.empty() && found.silent_nodes.empty()) {
        throw InputError(formatted("{}: the folder holds no run", folders.front()));
    }
    in_threads(found.runs.size(), kMostReaders, [&](std::size_t at) {
        SurveyedRun& run = found.runs[at];
        try {
            if (run.error.empty()) {
                const fs::path file = run.file;
                const Report report = load_report(file);
                run = survey_card(Card(report, standards));
                run.file = file;
            }
        } catch (const InputError& error) {
            run.error = error.what();
        } catch (const std::bad_alloc&) {
            run.error = formatted("{}: too large for the memory at hand", run.file.string());
        }
    });
    place_unreadable(found.runs);
    return found;
}

} // namespace culimit
