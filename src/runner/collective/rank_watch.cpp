#include "runner/collective/rank_watch.h"

#include "runner/stop.h"
#include "support/clock.h"

namespace culimit {
namespace {

// For a rank that has died to be missed, and for the last heartbeats to be published.
constexpr double kInquestSeconds = 1;

// A rank also times out, or gets an error from NCCL, when another has died.
bool may_be_anothers_fault(const Execution& execution) {
    return !execution.skip && (execution.seen.outcome == Outcome::timeout ||
                               execution.seen.outcome == Outcome::refused);
}

class RankWatch {
public:
    RankWatch(std::deque<Rank>& ranks, Meeting& meeting, const std::vector<Member>& members,
              double patience_s)
        : ranks_(ranks), meeting_(meeting), members_(members), patience_s_(patience_s) {}

    bool have_all_finished() {
        return std::ranges::all_of(ranks_, [](Rank& rank) {
            return rank.result() != nullptr && has_finished(*rank.result());
        });
    }

    std::optional<Alarm> look() {
        const Rank& slowest = *std::ranges::min_element(ranks_, {}, &Rank::heartbeats);
        meeting_.note_progress(slowest.number(), slowest.heartbeats());
        for (Rank& rank : ranks_) {
            const Execution* const ended = rank.result();
            if (ended == nullptr || has_finished(*ended)) {
                continue;
            }
            if (!may_be_anothers_fault(*ended)) {
                return alarm_of(rank, {meeting_.party().self});
            }
            if (first_to_end_ == nullptr) {
                first_to_end_ = &rank;
                inquest_ends_s_ = running_seconds() + kInquestSeconds;
            }
        }
        return look_at_others();
    }

private:
    std::optional<Alarm> look_at_others() {
        // So that a large job does not swamp its file server.
        constexpr double kSecondsForEachMember = 0.02;
        if (running_seconds() < next_look_s_) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            return std::nullopt;
        }
        next_look_s_ =
            running_seconds() + kSecondsForEachMember * static_cast<double>(members_.size());
        std::optional<Alarm> alarm = meeting_.alarm();
        alarm = alarm ? alarm : meeting_.find_silent(members_, patience_s_);
        if (alarm || first_to_end_ == nullptr ||
            !meeting_.has_seen_since(members_, inquest_ends_s_)) {
            return alarm;
        }
        const bool timed_out = first_to_end_->result()->seen.outcome == Outcome::timeout;
        return timed_out ? blame_laggards() : alarm_of(*first_to_end_, {});
    }

    Alarm alarm_of(Rank& rank, std::vector<Member> suspects) {
        const Execution& ended = *rank.result();
        return {formatted("rank {} on {}: {}", rank.number(),
                          meeting_.name_of_member(meeting_.party().self), ended.seen.reason),
                ended.harness_error ? Outcome::not_run : ended.seen.outcome, std::move(suspects),
                ended.skip};
    }

    Alarm blame_laggards() {
        const std::map<Member, Vitals> all = meeting_.vitals_of(members_);
        u64 most = std::ranges::max_element(ranks_, {}, &Rank::heartbeats)->heartbeats();
        u64 fewest = most;
        for (const auto& [member, vitals] : all) {
            most = std::max(most, vitals.heartbeats);
            fewest = std::min(fewest, vitals.heartbeats);
        }
        Alarm alarm = alarm_of(*first_to_end_, {});
        for (const auto& [member, vitals] : all) {
            if (vitals.heartbeats == fewest && fewest < most) {
                alarm.suspects.push_back(member);
            }
        }
        if (alarm.suspects.empty()) {
            alarm.reason += "; every rank had come as far";
            return alarm;
        }
        const Member first = alarm.suspects.front();
        alarm.reason =
            formatted("rank {} on {}{} fell behind the rest, and held them up until the time-out",
                      all.at(first).rank, meeting_.name_of_member(first),
                      alarm.suspects.size() > 1
                          ? formatted(", with {},", counted(alarm.suspects.size() - 1, "more GPU"))
                          : "");
        return alarm;
    }

    std::deque<Rank>& ranks_;
    Meeting& meeting_;
    const std::vector<Member>& members_;
    double patience_s_;
    double next_look_s_ = 0;
    Rank* first_to_end_ = nullptr;
    double inquest_ends_s_ = kNever;
};

} // namespace

bool has_finished(const Execution& execution) {
    return execution.seen.load.has_value();
}

std::optional<Alarm> watch_ranks(std::deque<Rank>& ranks, Meeting& meeting,
                                 const std::vector<Member>& members, double patience_s,
                                 const std::function<void()>& while_waiting) {
    RankWatch watch(ranks, meeting, members, patience_s);
    while (!watch.have_all_finished()) {
        if (const std::optional<Alarm> alarm = watch.look()) {
            return meeting.raise(*alarm);
        }
        while_waiting();
    }
    return std::nullopt;
}

} // namespace culimit
