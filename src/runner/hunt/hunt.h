// The engine of a hunt. Its targets take turns, and each turn is a round of candidates that is
// drawn, previewed, run and recorded. Several rounds are at each of these stages at once, and they
// move on in a fixed rhythm, so that timing decides nothing and a seed gives one sequence.
#pragma once

#include "runner/hunt/exploration.h"
#include "runner/hunt/side_search.h"
#include "runner/hunt/solo_search.h"

#include <future>
#include <list>

namespace culimit {

struct HuntListener {
    std::function<void(const Finding& finding)> found;
    // Several times a second.
    std::function<void()> still_running;
};

class Hunt {
public:
    // `earlier` is what the hunt that it resumes recorded, if any.
    Hunt(Targets targets, SideSearches side_searches, Recorder& recorder, JournalContent* earlier,
         SoloSearches solo_searches = {});

    // Hunts until the report's time has reached `until_s`, and gives whether the report was saved.
    bool carry_out(const HuntListener& listener, double until_s);

private:
    struct Round {
        // Null once every target has ended.
        Exploration* of = nullptr;
        Scale scale = Scale::small;
        std::future<std::vector<Candidate>> drawn;
        // Each has the ticket of its preview, and later that of its run.
        std::deque<std::pair<Candidate, std::optional<Ticket>>> entries;
        // Those that may start only once the results of the others are known.
        std::vector<Candidate> held;
    };

    void adopt(JournalContent& earlier);
    Exploration& exploration_of(std::string_view probe);
    bool may_start(const Candidate& candidate);
    std::string& ended(const Exploration& exploration);
    bool is_over() const;
    bool is_dense_turn() const;

    void search_solo(const HuntListener& listener);
    Round order_round();
    void ask(Round& round);
    void start(Round& round);
    void launch(Candidate candidate, Round& round);
    void record(Round& round);
    void record_all();
    void release(std::vector<Candidate> held);
    // None where it is left out after all.
    std::optional<Result> result_of(const Candidate& candidate, std::optional<Ticket> started);
    void enter(Candidate candidate, Result result);
    // Moves the oldest round of each stage on to the next. False once there is nothing to order.
    bool step();
    // For about that long, while an attempt of an investigation is waited for.
    void keep_going(double seconds);
    void file_failures(const HuntListener& listener);
    // Gives a job that one of them has in flight, if any.
    std::optional<Ticket> keep_up_at_side(const HuntListener& listener);
    void keep_failures();
    bool leave_out(const std::optional<LeftOut>& calls);

    Targets targets_;
    SideSearches side_searches_;
    SoloSearches solo_searches_;
    Recorder& recorder_;
    HuntRecord& record_;
    Tester tester_;
    std::list<Exploration> explorations_;
    // The oldest first.
    std::deque<Round> drawing_;
    std::deque<Round> asking_;
    std::deque<Round> running_;
    u64 in_flight_ = 0;
    u64 dense_orders_out_ = 0;
    double until_s_ = 0;
    double owed_s_ = 0;
};

} // namespace culimit
