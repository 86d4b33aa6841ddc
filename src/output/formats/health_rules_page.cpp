#include "output/formats/health_rules_page.h"

#include "model/health/rule_tables.h"
#include "output/fleet/fleet.h"

namespace culimit {

std::string health_rules_markdown() {
    std::vector<RuleSection> sections = rules_of_a_run();
    sections.insert(sections.end(),
                    {like_gpu_rules(), node_rules(), collective_rules(), infiniband_rules()});
    std::vector<std::string> parts;
    for (const auto& [title, introduction, rules] : sections) {
        std::string part = formatted("## {}\n\n{}{}| If | Health |\n|---|---|\n", title,
                                     introduction, introduction.empty() ? "" : "\n\n");
        for (const Rule& rule : rules) {
            part += formatted(
                "| {} | {} |\n", rule.condition,
                rule.health == Health::good ? "A note" : formatted("`{}`", name_of(rule.health)));
        }
        parts.push_back(std::move(part));
    }
    return joined(parts, "\n");
}

} // namespace culimit
