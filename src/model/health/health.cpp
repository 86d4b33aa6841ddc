#include "model/health/health.h"

#include "model/health/peer_rules.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

Signs signs_of(const Card& card) {
    Signs signs = own_signs_of(card);
    add_peer_signs(signs, card);
    if (card.was_reached()) {
        add_collective_signs(signs, card);
    }
    if (card.was_reached() && !card.report.head.options.all_devices) {
        add_ordered_node_signs(signs, card);
    }
    return signs;
}

} // namespace

void sort_worst_first(Signs& signs) {
    std::stable_sort(signs.begin(), signs.end(), [](const Sign& left, const Sign& right) {
        return left.health > right.health;
    });
}

Assessment assess(Signs signs, const Gaps& gaps) {
    sort_worst_first(signs);
    Assessment made{signs.empty() ? Health::good : signs.front().health};
    for (const Sign& sign : signs) {
        add_missing(sign.health == Health::good ? made.notes : made.reasons, {sign.text});
        if (sign.health == made.health && sign.remedy != Remedy::none) {
            add_missing(made.next, {std::string(advice_for(sign.remedy))});
        }
    }
    for (const auto& [part, gap] : gaps) {
        made.not_covered.push_back(gap.text);
    }
    return made;
}

Assessment assess(const Report& report) {
    const Card card(report);
    return assess(signs_of(card), gaps_of(card));
}

Signs own_signs_of(const Card& card) {
    Signs signs;
    if (!card.was_reached()) {
        add_start_signs(signs, card);
        return signs;
    }
    add_case_signs(signs, card);
    add_evidence_signs(signs, card);
    std::ranges::move(recorded_signs_of(card), std::back_inserter(signs));
    add_rate_signs(signs, card);
    return signs;
}

Signs recorded_signs_of(const Card& card) {
    Signs signs;
    for (const auto add : {add_unread_record_signs, add_record_signs, add_xid_signs,
                           add_throttle_signs, add_link_signs, add_spec_signs}) {
        add(signs, card);
    }
    return signs;
}

int exit_code_for(const Signs& signs) {
    int code = kExitPassed;
    for (const Sign& sign : signs) {
        if (sign.health == Health::bad) {
            return kExitFailed;
        }
        if (sign.health == Health::untested && !sign.is_inherent) {
            code = kExitCouldNotTest;
        }
    }
    return code;
}

int health_exit_code(const Report& report) {
    const int code = exit_code_for(signs_of(Card(report)));
    return code == kExitFailed || report.head.spec ||
                   std::ranges::any_of(report.cases, is_sustained_load)
               ? code
               : kExitPassed;
}

std::vector<RuleSection> rules_of_a_run() {
    return {case_rules(), evidence_rules(), record_rules(), xid_rules(), throttle_rules(),
            link_rules(), peer_rules(),     rate_rules(),   spec_rules()};
}

} // namespace culimit
