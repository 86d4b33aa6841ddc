#include "scenario/parameter_case.h"

#include "support/cpp_tokens.h"

namespace culimit {
namespace {

bool spells(const JsonNode& node, std::string_view name) {
    return !contains(std::array{"name", "description"}, node.key) &&
           (mentions(node.text, name) ||
            std::ranges::any_of(node.children,
                                [&](const JsonNode& child) { return spells(child, name); }));
}

bool is_own_name(std::string_view name, const JsonNode& entry, const JsonNode* scenario_vars) {
    return spells(entry, name) ||
           std::ranges::any_of(
               std::array{entry.find("vars"), scenario_vars}, [&](const JsonNode* vars) {
                   return vars != nullptr && (vars->find(name) != nullptr || spells(*vars, name));
               });
}

} // namespace

void respell_parameters(JsonNode& entry, const Probe& probe, const JsonNode* scenario_vars) {
    const std::vector<std::string_view> names = probe.parameter_names();
    for (const std::string_view key : {"params", "sweep", "search"}) {
        JsonNode* const part = entry.member(key);
        for (JsonNode& member :
             part != nullptr ? std::span(part->children) : std::span<JsonNode>{}) {
            const auto alike = contains(names, member.key)
                                   ? names.end()
                                   : std::ranges::find(names, lowered(member.key), lowered);
            if (alike == names.end() ||
                (key != "params" && is_own_name(member.key, entry, scenario_vars))) {
                continue;
            }
            if (part->find(*alike) != nullptr) {
                member.place.fail(formatted("'{}' is given twice", *alike));
            }
            member.key = *alike;
        }
    }
}

} // namespace culimit
