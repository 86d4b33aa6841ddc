// Whether a GPU is fit for work, by what one run recorded.
#pragma once

#include "model/health/gaps.h"
#include "model/health/rule.h"

namespace culimit {

void sort_worst_first(Signs& signs);

// A card's verdict, as it is written into a report.
struct Assessment {
    Health health = Health::good;
    // The worst first.
    std::vector<std::string> reasons;
    std::vector<std::string> next;
    std::vector<std::string> notes;
    std::vector<std::string> not_covered;

    static void fields(auto& self, auto&& visit) {
        visit("status", self.health);
        visit("not_covered", self.not_covered);
        visit("reasons", self.reasons);
        visit("next", self.next);
        visit("notes", self.notes);
    }
};

Assessment assess(Signs signs, const Gaps& gaps = {});
Assessment assess(const Report& report);

// What the run shows of the card, but for its copies to other GPUs, which take the other ends to
// judge.
Signs own_signs_of(const Card& card);

// The part of those that takes no test.
Signs recorded_signs_of(const Card& card);

// For the signs that a command answers for: 1 for one that is `bad`, and 3 where evidence is
// missing that could have been had.
int exit_code_for(const Signs& signs);
// Only a run that sets out to load a card, or has a spec, answers for what it leaves untested.
int health_exit_code(const Report& report);

// The rules that judge one run.
std::vector<RuleSection> rules_of_a_run();

} // namespace culimit
