// One node on one screen.
#include "model/health/rates.h"
#include "output/fleet/fleet_formats.h"
#include "output/terminal/result_text.h"

namespace culimit {
namespace {

Table gpu_table(const FleetNode& node) {
    const auto figure = [](const std::optional<double>& value, std::string_view unit) {
        return value ? rate_text(*value, unit) : "";
    };
    Table table{{"GPU", "CUDA", "Model", "Health", "Heat", "Power", "Cases"}};
    for (const FleetGpu& gpu : node.gpus) {
        Point highest;
        Summary cases;
        for (const SurveyedRun* const run : gpu.runs) {
            merge(highest, run->highest);
            cases.add(run->cases);
        }
        table.rows.push_back({short_uuid(gpu.latest().uuid), gpu.latest().peers.place,
                              gpu.latest().facts.name, std::string(name_of(gpu.assessment.health)),
                              figure(highest.temperature_c, "C"), figure(highest.power_w, "W"),
                              describe(cases)});
    }
    return table;
}

// A library's bug, or the user's, fails a run and leaves its GPU good.
void add_failures(Document& document, const FleetNode& node) {
    constexpr std::size_t kMostFailures = 5;
    Named<std::pair<std::vector<std::string>, std::string>> failures;
    for (const FleetGpu& gpu : node.gpus) {
        for (const SurveyedRun* const run : gpu.runs) {
            for (const auto& [id, reason] : run->failures) {
                auto& [gpus, first_reason] = entry_named(failures, id);
                first_reason = gpus.empty() ? reason : first_reason;
                add_missing(gpus, {short_uuid(run->uuid)});
            }
        }
    }
    Table table{{"Case", "On", "What happened"}};
    for (const auto& [id, failure] : failures) {
        const auto& [gpus, reason] = failure;
        table.rows.push_back(
            {id, gpus.size() == 1 ? gpus.front() : counted(gpus.size(), "GPU"), reason});
    }
    if (!failures.empty()) {
        document.add(Heading{"Cases that did not pass"});
        document.add_table(std::move(table), kMostFailures);
        document.title += "; some cases did not pass";
    }
}

// Of each, as its slowest GPU had it.
void add_collectives(Document& document, const FleetNode& node) {
    constexpr std::size_t kMostCollectives = 10;
    Named<const CollectiveRecord*> slowest;
    for (const FleetGpu& gpu : node.gpus) {
        for (const CollectiveRecord& record : gpu.latest().collectives) {
            if (record.figures.time_ms) {
                const CollectiveRecord*& kept = entry_named(slowest, record.id);
                kept = kept == nullptr || record.figures.time_ms > kept->figures.time_ms ? &record
                                                                                         : kept;
            }
        }
    }
    Table table{{"Case", "Ranks", "Time", "algbw", "busbw"}};
    for (const auto& [id, record] : slowest) {
        const CollectiveFigures& figures = record->figures;
        table.rows.push_back({id, with_commas(figures.ranks),
                              human_seconds(figures.time_ms.value_or(0) / 1000),
                              rate_text(figures.algorithm_gb_per_s.value_or(0), "GB/s"),
                              rate_text(figures.bus_gb_per_s.value_or(0), "GB/s")});
    }
    if (!slowest.empty()) {
        document.add(Heading{"Collectives"});
        document.add_table(std::move(table), kMostCollectives);
    }
}

} // namespace

Document node_document(const Fleet& fleet, Length length) {
    if (fleet.nodes.size() != 1) {
        return fleet_document(fleet, length);
    }
    const FleetNode& node = fleet.nodes.front();
    Document document{node_verdict(fleet)};
    document.add(Heading{"GPUs"});
    document.add(gpu_table(node));
    add_matrix(document, node);
    add_collectives(document, node);
    add_failures(document, node);
    add_troubles(document, fleet, length);
    return document;
}

} // namespace culimit
