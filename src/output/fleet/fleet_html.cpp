// The fleet's page, which has no script.
#include "model/health/rates.h"
#include "output/fleet/fleet_formats.h"
#include "output/fleet/troubles.h"

#include <cmath>
#include <map>

namespace culimit {
namespace {

// Not by colour alone.
constexpr std::array kMarks{"&#9632;", "?", "!", "&#10006;"};

std::string cell(Health health, const std::string& hint) {
    return formatted(R"(<b class="{}" title="{}">{}</b>)", name_of(health), markup_escaped(hint),
                     kMarks.at(static_cast<std::size_t>(health)));
}

// A file's name may hold anything, so all but the plainest characters are encoded.
std::string linked(const std::string& markup, const FleetGpu& gpu, const fs::path& folder) {
    const fs::path page = gpu.telling_run().file.parent_path() / kReportPageFile;
    std::error_code ignored;
    std::string address;
    for (const char letter : fs::proximate(page, folder, ignored).string()) {
        const auto byte = static_cast<u8>(letter);
        address += std::isalnum(byte) != 0 ||
                           std::string_view("/.-_").find(letter) != std::string_view::npos
                       ? std::string(1, letter)
                       : formatted("%{:02X}", byte);
    }
    return fs::exists(page, ignored) ? formatted(R"(<a href="{}">{}</a>)", address, markup)
                                     : markup;
}

// The first, cut short, with all of them a click away.
std::string folded_reasons(const std::vector<std::string>& reasons) {
    constexpr std::size_t kLongest = 90;
    const std::string& first = reasons.front();
    if (reasons.size() == 1 && first.size() <= kLongest) {
        return markup_escaped(first);
    }
    std::string items;
    for (const std::string& reason : reasons) {
        items += formatted("<li>{}</li>", markup_escaped(reason));
    }
    const std::size_t clause = std::min(first.find(": "), first.find(" (the "));
    return formatted(
        "<details><summary>{}{}</summary><ul>{}</ul></details>",
        markup_escaped(first.size() <= kLongest ? first
                       : clause <= kLongest     ? first.substr(0, clause)
                                            : cut_to(first, first.rfind(' ', kLongest)) + "..."),
        reasons.size() > 1 ? formatted(", and {} more", reasons.size() - 1) : "", items);
}

std::string troubles_table(const Fleet& fleet, const fs::path& folder) {
    std::string rows;
    for (const auto& [node, gpu, assessment] : troubles_of(fleet)) {
        rows +=
            formatted(R"(<tr><td class="{0}">{0}</td><td>{1}</td><td>{2}</td><td>{3}</td></tr>)",
                      name_of(assessment.health), markup_escaped(node),
                      gpu != nullptr
                          ? linked(markup_escaped(short_uuid(gpu->latest().uuid)), *gpu, folder)
                          : "",
                      folded_reasons(assessment.reasons)) +
            '\n';
    }
    return rows.empty()
               ? ""
               : R"(<h2>What to look at</h2><table class="troubles"><tr><th>Health</th><th>Node</th><th>GPU</th><th>Why</th></tr>)" +
                     rows + "</table>\n";
}

std::string hint_of(const std::string& name, const Assessment& assessment) {
    return formatted("{}: {}{}{}", name, name_of(assessment.health),
                     assessment.reasons.empty() ? "" : "; ",
                     assessment.reasons.empty() ? "" : assessment.reasons.front());
}

std::string map_of(const Fleet& fleet, const fs::path& folder) {
    // A mistyped --gpus-per-node must not fill the page.
    constexpr u64 kMostCells = 128;
    std::string text = R"(<h2>Nodes and their GPUs</h2><p class="legend faint">)";
    for (const Health health : {Health::good, Health::watch, Health::bad, Health::untested}) {
        text += formatted("<span>{} {}</span>", cell(health, ""), name_of(health));
    }
    text += R"(<span><b>&#9633;</b> no report</span></p><div class="nodes">)";
    for (const FleetNode& node : fleet.nodes) {
        text += formatted(
            R"(<div><span class="{}" title="{}">{}</span>)", name_of(node.assessment.health),
            markup_escaped(hint_of(node.name, node.assessment)), markup_escaped(node.name));
        for (const FleetGpu& gpu : node.gpus) {
            text += linked(cell(gpu.assessment.health, hint_of(gpu.latest().uuid, gpu.assessment)),
                           gpu, folder);
        }
        for (u64 at = node.gpus.size(); at < std::min(node.expected_gpus, kMostCells); ++at) {
            text += "<b>&#9633;</b>";
        }
        text += "</div>\n";
    }
    return text + "</div>\n";
}

// A histogram in steps of half a percent of the median. The ends take all that lies beyond them.
std::string histogram_of(const Spread& spread) {
    constexpr double kLowest = 0.6;
    constexpr double kHighest = 1.2;
    constexpr double kStepsInOne = 200;
    constexpr i64 kStepWidth = 3;
    const auto step_of = [&](double share) {
        return std::llround((std::clamp(share, kLowest, kHighest) - kLowest) * kStepsInOne);
    };
    std::map<i64, u64> counts;
    for (const double value : spread.values) {
        ++counts[step_of(spread.median.value > 0 ? value / spread.median.value : 1)];
    }
    const i64 limit = step_of(1 - spread.median.margin);
    std::string shapes;
    for (const auto& [step, count] : counts) {
        // One GPU must show beside thousands.
        const double height = 6 + 34 * std::log(static_cast<double>(count)) /
                                      std::log(static_cast<double>(spread.values.size()) + 1);
        shapes += formatted(
            R"(<rect class="{}" x="{}" y="{:.0f}" width="{}" height="{:.0f}"><title>{}</title></rect>)",
            step <= limit ? "watch" : "good", 10 + kStepWidth * step, 44 - height, kStepWidth,
            height, counted(count, "GPU"));
    }
    for (const auto& [step, label] :
         {std::pair(limit, formatted("-{:.0f}%", 100 * spread.median.margin)),
          std::pair(i64{step_of(1)}, rate_text(spread.median.value, spread.median.unit))}) {
        shapes +=
            formatted(R"(<line x1="{0}" x2="{0}" y1="44" y2="49"/><text x="{0}" y="61">{1}</text>)",
                      11 + kStepWidth * step, markup_escaped(label));
    }
    return formatted(
               R"(<figure><figcaption>{} <span class="faint">{}</span></figcaption><svg viewBox="0 0 384 66"><line x1="10" x2="373" y1="44" y2="44"/>{}</svg></figure>)",
               markup_escaped(spread.median.load), markup_escaped(spread.model), shapes) +
           '\n';
}

} // namespace

std::string fleet_html(const Fleet& fleet, const Document& document, const fs::path& folder) {
    std::string spreads;
    for (const Spread& spread : fleet.spreads) {
        spreads += histogram_of(spread);
    }
    return as_html(document, map_of(fleet, folder) + troubles_table(fleet, folder),
                   spreads.empty()
                       ? ""
                       : R"(<h2>The distribution of each rate</h2><div class="spreads">)" +
                             spreads + "</div>\n");
}

} // namespace culimit
