#include "runner/record/findings_scenario.h"

#include "support/json.h"

namespace culimit {

CULIMIT_JSON_TEXT(Named<Scalar>);

std::string findings_scenario(const std::vector<Finding>& findings) {
    std::vector<std::string> entries;
    for (std::size_t at = 0; at < findings.size(); ++at) {
        const Finding& finding = findings[at];
        const auto entry_for = [&](const CaseReference& call, std::string_view suffix) {
            return Json{{"name", formatted("{}{}", at + 1, suffix)},
                        {"probe", call.probe},
                        {"guard", name_of(Guard::net)},
                        {"params", encode(call.params)}};
        };
        Json failing = entry_for(finding.example, "");
        if (finding.outcome == Outcome::fault || finding.outcome == Outcome::timeout) {
            failing["may_fault"] = true;
        }
        failing["description"] = finding.title;
        entries.push_back(dump(failing));
        if (finding.nearest_ok) {
            entries.push_back(dump(entry_for(*finding.nearest_ok, "-neighbour")));
        }
        if (finding.dense_case && finding.dense == DenseTwin::shows_it) {
            entries.push_back(dump(entry_for(*finding.dense_case, "-dense")));
        }
    }
    return formatted(R"({{
  "name": "findings",
  "description": "What a hunt found. Each case that failed is followed by a similar one that passed.",
  "cases": [
    {}
  ]
}}
)",
                     joined(entries, ",\n    "));
}

} // namespace culimit
