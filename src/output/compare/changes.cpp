#include "output/compare/changes.h"

#include "output/compare/time_changes.h"

namespace culimit {
namespace {

// An error says nothing of what was under test.
bool ran(const CaseDigest* digest) {
    return digest != nullptr && digest->verdict != Verdict::skip &&
           digest->verdict != Verdict::error;
}

bool is(const CaseDigest* digest, Verdict verdict) {
    return digest != nullptr && digest->verdict == verdict;
}

ChangeKind kind_of_change(const CaseDigest* before, const CaseDigest* after) {
    if ((is(before, Verdict::pass) && !is(after, Verdict::pass)) ||
        (is(before, Verdict::known) && (is(after, Verdict::fail) || is(after, Verdict::error)))) {
        return ChangeKind::regression;
    }
    return is(after, Verdict::pass) && (is(before, Verdict::fail) || is(before, Verdict::known))
               ? ChangeKind::fix
               : ChangeKind::other;
}

class ChangeFinder {
public:
    ChangeFinder(RunSet& set, const CompareOptions& options)
        : set_(set), options_(options), times_(set, options) {}

    void find_in(std::string_view lasting_id) {
        const std::string id(lasting_id);
        compared_ = resized_ = false;
        if (set_.arrangement == Arrangement::fleet) {
            const RunDigest& usual = usual_peer(id);
            for (const RunDigest* const run : set_.runs) {
                if (run != &usual) {
                    hold_against(id, usual, *run);
                }
            }
        } else {
            const RunDigest* before = set_.runs.front();
            for (std::size_t at = 1; at < set_.runs.size(); ++at) {
                hold_against(id, *before, *set_.runs[at]);
                before = options_.allow_missing && case_in(*set_.runs[at], id) == nullptr
                             ? before
                             : set_.runs[at];
            }
        }
        if (compared_) {
            ++set_.compared;
            set_.compared_ids.push_back(lasting_id);
        }
        if (resized_) {
            set_.resized.push_back(id);
        }
    }

    void conclude() { times_.judge_totals(); }

private:
    // One in the state that most are in, a pass if as many pass, with the middle time among them.
    const RunDigest& usual_peer(const std::string& id) const {
        std::map<std::string, std::vector<std::pair<double, const RunDigest*>>> by_state;
        for (const RunDigest* const run : set_.runs) {
            if (const CaseDigest* const digest = case_in(*run, id);
                digest != nullptr || !options_.allow_missing) {
                by_state[state_text(digest)].emplace_back(
                    digest != nullptr && digest->time ? digest->time->median_ms : 0, run);
            }
        }
        const auto weight = [](const auto& entry) {
            return std::pair(entry.second.size(), entry.first == "pass");
        };
        auto& most = std::max_element(by_state.begin(), by_state.end(),
                                      [&](const auto& left, const auto& right) {
                                          return weight(left) < weight(right);
                                      })
                         ->second;
        std::sort(most.begin(), most.end());
        return *most[(most.size() - 1) / 2].second;
    }

    void hold_against(const std::string& id, const RunDigest& earlier, const RunDigest& later) {
        const CaseDigest* const before = case_in(earlier, id);
        const CaseDigest* const after = case_in(later, id);
        if (const CaseDigest* const lone = before != nullptr ? before : after;
            lone != nullptr && (before == nullptr || after == nullptr) && lone->has_failed()) {
            if (std::exchange(unpaired_, lone) != lone) {
                set_.changes.push_back({ChangeKind::unpaired_failure, id, later.label,
                                        state_text(before), state_text(after)});
            }
            return;
        }
        if (options_.allow_missing && (before == nullptr || after == nullptr)) {
            return;
        }
        const bool both_ran = ran(before) && ran(after);
        const bool resized =
            both_ran && before->params_hash != after->params_hash && !before->last_ok;
        compared_ |= both_ran;
        resized_ |= resized;
        const auto note = [&](ChangeKind kind, std::string was, std::string is_now) {
            set_.changes.push_back(
                {kind, id, later.label, std::move(was), std::move(is_now), resized});
        };
        if (state_text(before) != state_text(after)) {
            note(kind_of_change(before, after), state_text(before), state_text(after));
        }
        if (!both_ran) {
            return;
        }
        set_.compared_runs.insert({&earlier, &later});
        if (before->last_ok && after->last_ok && before->last_ok != after->last_ok) {
            note(ChangeKind::limit, with_commas(*before->last_ok), with_commas(*after->last_ok));
        }
        if (before->outcome == Outcome::ok && after->outcome == Outcome::ok) {
            times_.hold_against(id, earlier, later);
        }
    }

    RunSet& set_;
    const CompareOptions& options_;
    TimeJudge times_;
    // The last that was shown, since many runs may lack its partner.
    const CaseDigest* unpaired_ = nullptr;
    bool compared_ = false;
    bool resized_ = false;
};

} // namespace

const CaseDigest* case_in(const RunDigest& run, const std::string& id) {
    const auto found = run.cases.find(id);
    return found != run.cases.end() && found->second.reached ? &found->second : nullptr;
}

std::string state_text(const CaseDigest* digest) {
    if (digest == nullptr) {
        return "missing";
    }
    if (digest->is_unsupported) {
        return "skip (unsupported)";
    }
    const bool is_bad = digest->verdict != Verdict::pass && digest->verdict != Verdict::skip;
    return is_bad ? formatted("{} ({})", name_of(digest->verdict), name_of(digest->outcome))
                  : std::string(name_of(digest->verdict));
}

void find_changes(RunSet& set, const CompareOptions& options) {
    std::set<std::string_view> ids;
    for (const RunDigest* const run : set.runs) {
        for (const auto& [id, digest] : run->cases) {
            if (digest.reached) {
                ids.insert(id);
            }
        }
    }
    ChangeFinder finder(set, options);
    for (const std::string_view id : ids) {
        finder.find_in(id);
    }
    finder.conclude();
}

} // namespace culimit
