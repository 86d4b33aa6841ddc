#include "model/health/rates.h"
#include "output/fleet/fleet_formats.h"
#include "output/fleet/troubles.h"
#include "output/terminal/health_text.h"

#include <map>

namespace culimit {
namespace {

constexpr std::size_t kMostBriefRows = 12;
constexpr std::size_t kMostBriefSteps = 3;
constexpr std::size_t kMostFullRows = 5000;
// A larger fleet's JSON has the rates between its GPUs.
constexpr std::size_t kMostMatrices = 4;

// Each part that some GPUs' verdicts leave out, by the widest of its gaps.
std::vector<std::string> gaps_in(const std::vector<const FleetGpu*>& gpus) {
    std::map<Uncovered, std::pair<const Gap*, u64>> widest;
    for (const FleetGpu* const gpu : gpus) {
        for (const auto& [part, gap] : gpu->gaps) {
            auto& [kept, count] = widest[part];
            kept = ++count == 1 || gap.share > kept->share ? &gap : kept;
        }
    }
    std::vector<std::string> texts;
    for (const auto& [part, entry] : widest) {
        const auto [gap, count] = entry;
        texts.push_back(count == gpus.size()
                            ? gap->text
                            : formatted("{} on {}", gap->text, counted(count, "GPU")));
    }
    return texts;
}

// Such as "1 bad, 7 good".
std::string health_counts(const Fleet& fleet) {
    std::map<Health, u64, std::greater<>> counts;
    for (const FleetGpu* const gpu : fleet.gpus()) {
        ++counts[gpu->assessment.health];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [health, count] : counts) {
        parts.push_back(formatted("{} {}", with_commas(count), name_of(health)));
    }
    return joined(parts, ", ");
}

std::string title_of(const Fleet& fleet) {
    const auto troubled =
        std::count_if(fleet.nodes.begin(), fleet.nodes.end(),
                      [](const FleetNode& node) { return node.assessment.health != Health::good; });
    return formatted(
        "{} on {}{}{}{}{}{}", counted(fleet.gpus().size(), "GPU"),
        counted(fleet.nodes.size(), "node"), fleet.gpus().empty() ? "" : ": ", health_counts(fleet),
        troubled != 0 ? formatted("; {} to look at", counted(static_cast<u64>(troubled), "node"))
                      : "",
        fleet.unreadable.empty()
            ? ""
            : formatted("; {} not read", counted(fleet.unreadable.size(), "report")),
        coverage_remark(gaps_in(fleet.gpus())));
}

Table spread_table(const Fleet& fleet) {
    Table table{{"Load", "Model", "GPUs", "Lowest", "Median", "Highest", "Margin"}};
    for (const auto& [model, median, values] : fleet.spreads) {
        table.rows.push_back(
            {median.load, model, with_commas(values.size()), rate_text(values.front(), median.unit),
             rate_text(median.value, median.unit), rate_text(values.back(), median.unit),
             formatted("{:.0f}%", 100 * median.margin)});
    }
    return table;
}

} // namespace

std::string node_verdict(const Fleet& fleet) {
    const FleetNode& node = fleet.nodes.front();
    return formatted("Node {}: {}, with {}{}{}{}", node.name, name_of(node.assessment.health),
                     counted(node.gpus.size(), "GPU"), node.gpus.empty() ? "" : ": ",
                     health_counts(fleet), coverage_remark(gaps_in(fleet.gpus())));
}

void add_troubles(Document& document, const Fleet& fleet, Length length) {
    const bool is_brief = length == Length::brief;
    Table table{{"Health", "Node", "GPU", "Why"}};
    std::vector<std::string> steps;
    const std::vector<Trouble> troubles = troubles_of(fleet);
    for (const Trouble& one : troubles) {
        const std::vector<std::string>& reasons = one.assessment.reasons;
        table.rows.push_back(
            {std::string(name_of(one.assessment.health)), one.node,
             one.gpu == nullptr ? ""
             : is_brief         ? short_uuid(one.gpu->latest().uuid)
                                : one.gpu->latest().uuid,
             is_brief && reasons.size() > 1
                 ? formatted("{}; and {} more", reasons.front(), reasons.size() - 1)
                 : joined(reasons, "; ")});
        add_missing(steps, one.assessment.next);
    }
    if (!table.rows.empty() && length != Length::page) {
        document.add(Heading{"What to look at"});
        document.add_table(std::move(table), is_brief ? kMostBriefRows : kMostFullRows);
    }
    steps.resize(std::min(steps.size(), is_brief ? kMostBriefSteps : kMostFullRows));
    for (const std::string& step : steps) {
        document.add(Paragraph{"Next: " + step});
    }
    // They must not be lost among the rows that were cut.
    if (is_brief && troubles.size() > kMostBriefRows && !fleet.unreadable.empty()) {
        document.add(Paragraph{fleet.unreadable.front()->error});
    }
    for (const std::string& note : fleet.notes) {
        document.add(Paragraph{"Note: " + note});
    }
}

void add_matrix(Document& document, const FleetNode& node) {
    std::map<std::pair<std::string, std::string>, std::string> cells;
    std::vector<std::string> places;
    for (const FleetGpu& gpu : node.gpus) {
        for (const LinkFigures& link : gpu.peer_links()) {
            cells[{link.from, link.to}] =
                formatted("{:.1f}{}", link.out_gb_per_s, link.direct == true ? "" : "*");
            add_missing(places, {link.from, link.to});
        }
    }
    std::sort(places.begin(), places.end(), precedes_by_version);
    Table table{{"From \\ to"}};
    for (const std::string& from : places) {
        table.header.push_back(from);
        Row& row = table.rows.emplace_back(Row{from});
        for (const std::string& to : places) {
            row.push_back(cells[{from, to}]);
        }
    }
    if (!places.empty()) {
        document.add(Heading{
            formatted("Copies between the GPUs of {}, in GB/s (* by way of the host)", node.name)});
        document.add(std::move(table));
    }
}

Document fleet_document(const Fleet& fleet, Length length) {
    Document document{title_of(fleet)};
    add_troubles(document, fleet, length);
    if (length != Length::brief && !fleet.spreads.empty()) {
        document.add(Heading{"Rates"});
        document.add_table(spread_table(fleet), kMostFullRows);
    }
    if (fleet.nodes.size() <= (length == Length::brief ? 1 : kMostMatrices)) {
        for (const FleetNode& node : fleet.nodes) {
            add_matrix(document, node);
        }
    }
    return document;
}

} // namespace culimit
