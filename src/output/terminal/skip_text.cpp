#include "output/terminal/skip_text.h"

#include <map>
#include <set>

namespace culimit {
namespace {

constexpr std::size_t kMostValuesShown = 9;

constexpr std::array kHeadings{"too little device memory",
                               "too little host memory",
                               "above --max-memory",
                               "above --max-managed",
                               "expected to fault the device, which needs --allow-faults",
                               "too long for the display's watchdog",
                               "not supported here",
                               "a library is missing",
                               "after a fault or time-out in their sweep",
                               "searches that found no limit",
                               "not reached",
                               "too little address space",
                               "their result cannot be judged",
                               "collectives that need other GPUs"};
static_assert(kHeadings.size() == names_of(SkipCause{}).size());

// The values of one axis at these cases, in order, each once.
std::vector<std::string> values_of(const std::vector<const Case*>& cases, std::size_t axis) {
    std::vector<std::string> values;
    std::set<std::string_view> seen;
    for (const Case* const one : cases) {
        if (seen.insert(one->swept[axis].second).second) {
            values.push_back(one->swept[axis].second);
        }
    }
    return values;
}

// Names only the axes that tell the skipped cases from the rest.
std::string describe_part(const std::vector<const Case*>& skipped,
                          const std::vector<const Case*>& all) {
    if (all.size() == 1) {
        return all.front()->id;
    }
    std::string text = formatted("{}, {} of {}", all.front()->spec->group,
                                 with_commas(skipped.size()), with_commas(all.size()));
    for (std::size_t axis = 0; axis < all.front()->swept.size(); ++axis) {
        std::vector<std::string> values = values_of(skipped, axis);
        if (skipped.size() == all.size() || values.size() < values_of(all, axis).size()) {
            if (values.size() > kMostValuesShown) {
                values.erase(values.begin() + kMostValuesShown - 2, values.end() - 1);
                values.insert(values.end() - 1, "...");
            }
            text += formatted("; {} {}", all.front()->swept[axis].first, joined(values, " "));
        }
    }
    return text;
}

struct SkipGroup {
    u64 count = 0;
    // Each reason's line, with the sweeps in a row that it is given for.
    Named<std::vector<std::string>> reasons;

    void add(std::string sweep, const std::string& reason) {
        if (reasons.empty() || reasons.back().first != reason) {
            reasons.emplace_back(reason, std::vector<std::string>{});
        }
        reasons.back().second.push_back(std::move(sweep));
    }

    void add_lines(std::vector<std::string>& lines) const {
        for (const auto& [reason, sweeps] : reasons) {
            const std::size_t shown =
                sweeps.size() > kMostValuesShown ? kMostValuesShown - 1 : sweeps.size();
            for (std::size_t at = 0; at < shown; ++at) {
                lines.push_back("  " + sweeps[at]);
            }
            if (shown != sweeps.size()) {
                lines.push_back(formatted("  and {} more", with_commas(sweeps.size() - shown)));
            }
            if (!reason.empty()) {
                lines.push_back("    " + reason);
            }
        }
    }
};

} // namespace

std::vector<std::string> skip_lines(const std::vector<Case>& cases,
                                    const std::vector<Result>& results) {
    // Whether it cannot apply to the GPU, and why it did not run.
    using Kind = std::pair<bool, SkipCause>;
    std::map<Kind, SkipGroup> groups;
    for (std::size_t at = 0; at < cases.size();) {
        std::vector<const Case*> sweep;
        std::map<Kind, std::vector<const Case*>> skipped;
        std::map<Kind, std::string> first_reasons;
        for (const CaseSpec* const spec = cases[at].spec.get();
             at < cases.size() && cases[at].spec.get() == spec; ++at) {
            sweep.push_back(&cases[at]);
            if (const std::optional<SkipCause> cause = results[at].skip) {
                const Kind kind{results[at].applies == false, *cause};
                skipped[kind].push_back(&cases[at]);
                first_reasons.emplace(kind, results[at].seen.reason);
            }
        }
        for (const auto& [kind, part] : skipped) {
            SkipGroup& group = groups[kind];
            group.count += part.size();
            group.add(describe_part(part, sweep),
                      kind.second == SkipCause::not_reached
                          ? ""
                          : (part.size() > 1 ? "the first: " : "") + first_reasons[kind]);
        }
    }
    std::vector<std::string> lines;
    for (const auto& [kind, group] : groups) {
        lines.push_back(formatted("{}: {}{}", counted(group.count, "case"),
                                  kHeadings.at(static_cast<std::size_t>(kind.second)),
                                  kind.first ? " (not applicable to this model of GPU)" : ""));
        group.add_lines(lines);
    }
    return lines;
}

} // namespace culimit
