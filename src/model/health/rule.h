// A rule of health says when it holds and what follows. The manual's page is made of these.
#pragma once

#include "model/health/remedy.h"
#include "support/names.h"

#include <functional>

namespace culimit {

// From the best to the worst.
enum class Health { good, untested, watch, bad };

constexpr auto names_of(Health /*tag*/) {
    return std::to_array<std::string_view>({"good", "untested", "watch", "bad"});
}

// One that is `good` is a note.
struct Sign {
    Health health;
    std::string text;
    Remedy remedy = Remedy::none;
    // No run on a machine that is set up like this one could do better, so it fails no run.
    bool is_inherent = false;

    bool operator==(const Sign&) const = default;
};

using Signs = std::vector<Sign>;

struct Rule {
    // A sentence of the manual.
    std::string condition;
    Health health;
    Remedy remedy = Remedy::none;
    bool is_inherent = false;

    Sign sign(std::string text) const { return {health, std::move(text), remedy, is_inherent}; }
};

template <class Subject> struct HealthCheck {
    Rule rule;
    // Says what it found; empty where the rule does not hold.
    std::function<std::string(const Subject&)> find;
};

template <class Subject> using HealthChecks = std::vector<HealthCheck<Subject>>;

template <class Subject>
void add_signs(Signs& signs, const HealthChecks<Subject>& checks, const Subject& subject) {
    for (const HealthCheck<Subject>& check : checks) {
        if (std::string text = check.find(subject); !text.empty()) {
            signs.push_back(check.rule.sign(std::move(text)));
        }
    }
}

// A section of the manual's page.
struct RuleSection {
    std::string_view title;
    std::string introduction;
    std::vector<Rule> rules;
};

// Of tables whose rows each have a `rule`.
template <class... Tables> std::vector<Rule> rules_in(const Tables&... tables) {
    std::vector<Rule> rules;
    const auto add = [&](const auto& table) {
        for (const auto& row : table) {
            rules.push_back(row.rule);
        }
    };
    (add(tables), ...);
    return rules;
}

} // namespace culimit
