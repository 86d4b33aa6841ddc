#include "runner/hunt/hunt.h"

#include "model/plan/net.h"
#include "model/result/unexamined_findings.h"
#include "runner/hunt/findings.h"
#include "runner/stop.h"
#include "worker/host/host_kernels.h"

namespace culimit {
namespace {

HuntRecord& start_record(Recorder& recorder, const JournalContent* earlier) {
    if (earlier != nullptr) {
        recorder.resume(*earlier);
    }
    std::optional<HuntRecord>& record = recorder.report().hunt;
    return record ? *record : record.emplace();
}

} // namespace

Hunt::Hunt(Targets targets, SideSearches side_searches, Recorder& recorder, JournalContent* earlier,
           SoloSearches solo_searches)
    : targets_(std::move(targets)), side_searches_(std::move(side_searches)),
      solo_searches_(std::move(solo_searches)), recorder_(recorder),
      record_(start_record(recorder, earlier)), tester_(recorder, record_.coverage) {
    const RunContext& context = recorder.context();
    // A resumed hunt must not draw the same candidates again.
    const u64 seed = earlier != nullptr
                         ? derive_salt(context.head.seed, std::to_string(earlier->results.size()))
                         : context.head.seed;
    for (const auto& target : targets_) {
        ended(explorations_.emplace_back(*target, seed)) = target->obstacle(context.skip_rules);
    }
    if (earlier != nullptr) {
        adopt(*earlier);
    }
    // A few more than there are cores, or else what the rounds can spare.
    const bool has_rounds = std::ranges::any_of(
        explorations_, [&](const Exploration& one) { return ended(one).empty(); });
    const u64 width = has_rounds ? 1 + usable_cpus() / 4 : 1 + usable_cpus() * 5 / 4;
    for (const auto& search : side_searches_) {
        entry_named(record_.coverage.routines, search->probe().name).ended =
            search->obstacle(context.skip_rules);
        search->begin({tester_, recorder_, width});
    }
    for (const auto& search : solo_searches_) {
        search->begin(tester_, recorder_);
    }
}

void Hunt::adopt(JournalContent& earlier) {
    for (Result& result : earlier.results) {
        for (Exploration& exploration : explorations_) {
            if (exploration.target().probe().name == result.probe) {
                exploration.adopt(result);
            }
        }
        tester_.adopt(std::move(result));
    }
    for (Finding& finding : earlier.findings) {
        record_.keep(std::move(finding));
    }
    for (const Result& failure : earlier.unfiled) {
        recorder_.enter(unexamined_finding(record_, failure), failure.id);
    }
}

Exploration& Hunt::exploration_of(std::string_view probe) {
    return *std::ranges::find(explorations_, probe,
                              [](const Exploration& one) { return one.target().probe().name; });
}

std::string& Hunt::ended(const Exploration& exploration) {
    return entry_named(record_.coverage.routines, exploration.target().probe().name).ended;
}

bool Hunt::is_over() const {
    const Report& report = recorder_.report();
    return recorder_.elapsed_s() >= until_s_ ||
           report.cases.size() >= report.head.options.hunt.value().max_cases;
}

bool Hunt::is_dense_turn() const {
    constexpr double kDenseShare = 0.2;
    constexpr double kUsualDenseSeconds = 0.1;
    double dense_s = kUsualDenseSeconds * static_cast<double>(1 + dense_orders_out_);
    double all_s = dense_s;
    for (const Exploration& exploration : explorations_) {
        dense_s += exploration.spent_on_dense_s();
        all_s += exploration.spent_s();
    }
    return dense_s < kDenseShare * all_s && std::ranges::all_of(targets_, &Target::stretches);
}

void Hunt::search_solo(const HuntListener& listener) {
    std::size_t shares =
        solo_searches_.size() + (targets_.empty() && side_searches_.empty() ? 0 : 1);
    for (const auto& search : solo_searches_) {
        const double now_s = recorder_.elapsed_s();
        const double end_s = now_s + (until_s_ - now_s) / static_cast<double>(shares--);
        while (!search->is_done() && !is_over() && recorder_.elapsed_s() < end_s) {
            std::ranges::for_each(search->take_turn(), listener.found);
            tester_.policy.require_few_faults();
        }
    }
}

Hunt::Round Hunt::order_round() {
    const bool is_dense = is_dense_turn();
    const auto had = is_dense ? &Exploration::dense_turns : &Exploration::time_taken;
    Exploration* next = nullptr;
    for (Exploration& exploration : explorations_) {
        if (exploration.is_exhausted() && ended(exploration).empty()) {
            ended(exploration) = exploration.target().why_exhausted();
        }
        if ((next == nullptr || (exploration.*had)() < (next->*had)()) &&
            ended(exploration).empty()) {
            next = &exploration;
        }
    }
    if (next == nullptr) {
        return {};
    }
    dense_orders_out_ += is_dense ? 1 : 0;
    const Order order = is_dense ? next->dense_order() : next->next_order();
    return {
        next, order.scale,
        std::async(std::launch::async, [&target = next->target(), order, &facts = tester_.facts()] {
            return target.draw(order, facts);
        })};
}

void Hunt::ask(Round& round) {
    for (Candidate& candidate : round.drawn.get()) {
        const std::optional<Ticket> asked = tester_.ask(candidate);
        round.entries.emplace_back(std::move(candidate), asked);
    }
    tester_.flush();
}

bool Hunt::leave_out(const std::optional<LeftOut>& calls) {
    if (calls) {
        record_.coverage.leave_out(*calls);
    }
    return calls.has_value();
}

bool Hunt::may_start(const Candidate& candidate) {
    const Report& report = recorder_.report();
    return report.cases.size() + in_flight_ < report.head.options.hunt.value().max_cases &&
           !tester_.has_case(candidate.id) && !leave_out(tester_.policy.obstacle(candidate)) &&
           !leave_out(tester_.policy.risk_beyond_net(candidate));
}

void Hunt::launch(Candidate candidate, Round& round) {
    const Ticket started = tester_.start(candidate);
    round.entries.emplace_back(std::move(candidate), started);
    ++in_flight_;
}

void Hunt::start(Round& round) {
    std::vector<Candidate> previewed;
    for (auto& [candidate, asked] : std::exchange(round.entries, {})) {
        tester_.complete(candidate, asked);
        previewed.push_back(std::move(candidate));
    }
    dense_orders_out_ -= round.scale == Scale::dense ? 1 : 0;
    const bool has_ended = !ended(*round.of).empty();
    for (Candidate& candidate : round.of->select(round.scale, std::move(previewed))) {
        if (!has_ended && may_start(candidate)) {
            round.of->spend(round.scale, candidate.profile.cost.seconds);
            tester_.policy.must_wait(candidate) ? round.held.push_back(std::move(candidate))
                                                : launch(std::move(candidate), round);
        }
    }
    tester_.flush();
}

// They join the newest round, since cases are recorded in the order in which they start.
void Hunt::release(std::vector<Candidate> held) {
    for (Candidate& candidate : held) {
        const bool is_deliberate = tester_.policy.faults_knowingly(candidate);
        // Nothing else is in flight then, so that the telemetry knows whose Xid it is.
        if (is_deliberate || tester_.has_lost_worker()) {
            record_all();
        }
        if (!tester_.policy.has_too_many_faults() &&
            ended(exploration_of(candidate.job.probe)).empty() && may_start(candidate)) {
            launch(std::move(candidate), running_.back());
        }
        if (is_deliberate) {
            record(running_.back());
        }
    }
    tester_.flush();
}

std::optional<Result> Hunt::result_of(const Candidate& candidate, std::optional<Ticket> started) {
    const FaultPolicy& policy = tester_.policy;
    std::optional<Result> result = started ? tester_.finish(candidate, *started) : std::nullopt;
    if (result && result->verdict != Verdict::pass) {
        return result;
    }
    // Whether it ran before a GPU fault is a matter of timing, so a pass is dropped as well.
    if (leave_out(policy.barred_by_fault(candidate))) {
        return std::nullopt;
    }
    if (result || !ended(exploration_of(candidate.job.probe)).empty() ||
        leave_out(policy.obstacle(candidate))) {
        return result;
    }
    // A large one may have been passed by the case that ended the worker, which must be heard
    // first.
    if (started && !fits_kept_memory(candidate.plan)) {
        running_.back().entries.emplace_back(candidate, std::nullopt);
        ++in_flight_;
        return std::nullopt;
    }
    return tester_.finish_attempt(candidate, 0, tester_.start(candidate, 0, Task::run_alone, true),
                                  false);
}

void Hunt::enter(Candidate candidate, Result result) {
    // A control can fail at one shape alone.
    constexpr u64 kMostErrors = 3;
    const Result& entry = tester_.enter(std::move(result), candidate.profile.aim.trigger);
    if (entry.verdict == Verdict::error) {
        if (Exploration& of = exploration_of(entry.probe); of.count_error() == kMostErrors) {
            ended(of) = formatted("culimit went wrong in {}: {}", entry.id, entry.seen.reason);
        }
    } else if (entry.skip && entry.skip != SkipCause::unsupported) {
        leave_out(LeftOut{entry.probe, *entry.skip, "", 1, entry.seen.reason});
    } else if (needs_finding(entry)) {
        tester_.unfiled.push_back({std::move(candidate), entry});
    }
}

void Hunt::record(Round& round) {
    while (!round.entries.empty() && !tester_.policy.has_too_many_faults()) {
        recorder_.keep_up();
        stop_if_asked(kNever);
        auto [candidate, started] = std::move(round.entries.front());
        round.entries.pop_front();
        --in_flight_;
        if (std::optional<Result> result = result_of(candidate, started)) {
            enter(std::move(candidate), std::move(*result));
        }
    }
}

void Hunt::record_all() {
    for (Round& round : running_) {
        record(round);
    }
}

bool Hunt::step() {
    // Enough to keep every thread of the worker busy while the oldest round is waited for.
    constexpr std::size_t kRoundsDrawing = 3;
    constexpr std::size_t kRoundsAsking = 8;
    constexpr std::size_t kRoundsRunning = 10;
    const auto pass_on = [](std::deque<Round>& from, std::deque<Round>& to) {
        to.push_back(std::move(from.front()));
        from.pop_front();
    };
    recorder_.keep_up();
    stop_if_asked(kNever);
    // What a lost worker held is run again before anything new starts, since new cases could end
    // the next worker before their turn to be heard has come.
    while (tester_.has_lost_worker()) {
        record_all();
    }
    Round next = is_over() || tester_.policy.has_too_many_faults() ? Round{} : order_round();
    if (next.of == nullptr) {
        return false;
    }
    drawing_.push_back(std::move(next));
    if (drawing_.size() > kRoundsDrawing) {
        ask(drawing_.front());
        pass_on(drawing_, asking_);
    }
    if (asking_.size() > kRoundsAsking) {
        start(asking_.front());
        pass_on(asking_, running_);
    }
    if (running_.size() > kRoundsRunning) {
        record(running_.front());
        release(std::exchange(running_.front().held, {}));
        if (running_.front().entries.empty()) {
            running_.pop_front();
        }
    }
    return true;
}

void Hunt::keep_going(double seconds) {
    // The time that an attempt waits for the worker's threads, and that a full round takes.
    constexpr double kWaitSeconds = 0.003;
    constexpr double kStepSeconds = 0.03;
    owed_s_ += kWaitSeconds + seconds;
    while (owed_s_ > kStepSeconds) {
        step();
        owed_s_ -= kStepSeconds;
    }
}

void Hunt::file_failures(const HuntListener& listener) {
    while (!tester_.unfiled.empty()) {
        Exploration& of = exploration_of(tester_.unfiled.front().result.probe);
        const Filing filing{of.target().kind(),
                            [&](Scale scale, double seconds) { of.spend(scale, seconds); },
                            [&](double seconds) { keep_going(seconds); }};
        if (const std::optional<Finding> finding = file_failure(filing, tester_, recorder_)) {
            listener.found(*finding);
        }
    }
    tester_.policy.require_few_faults();
}

std::optional<Ticket> Hunt::keep_up_at_side(const HuntListener& listener) {
    std::optional<Ticket> in_flight;
    for (const auto& search : side_searches_) {
        std::ranges::for_each(search->keep_up(!is_over() && !tester_.policy.has_too_many_faults()),
                              listener.found);
        in_flight = in_flight ? in_flight : search->oldest_job();
    }
    return in_flight;
}

// Of a hunt that is being stopped, and can run nothing more.
void Hunt::keep_failures() {
    for (Round& round : running_) {
        for (auto& [candidate, started] : round.entries) {
            std::optional<Result> result = started && tester_.has_ended(*started)
                                               ? tester_.finish(candidate, *started)
                                               : std::nullopt;
            if (result) {
                enter(std::move(candidate), std::move(*result));
            }
        }
    }
    for (const auto& search : side_searches_) {
        for (Tested& failure : search->unfiled_failures()) {
            tester_.enter(failure.result, Trigger::small_shapes);
            tester_.unfiled.push_back(std::move(failure));
        }
    }
    for (const Tested& failure : tester_.unfiled) {
        recorder_.enter(unexamined_finding(record_, failure.result), failure.result.id);
    }
}

bool Hunt::carry_out(const HuntListener& listener, double until_s) {
    until_s_ = until_s;
    const auto work = [&] {
        try {
            tester_.policy.require_few_faults();
            search_solo(listener);
            while (step()) {
                file_failures(listener);
                keep_up_at_side(listener);
            }
            record_all();
            file_failures(listener);
            while (const std::optional<Ticket> in_flight = keep_up_at_side(listener)) {
                recorder_.keep_up();
                stop_if_asked(kNever);
                tester_.await_news(*in_flight);
            }
            tester_.policy.require_few_faults();
        } catch (...) {
            keep_failures();
            throw;
        }
    };
    return recorder_.carry_out(work,
                               [&](const std::optional<Point>& /*card*/,
                                   const LoadProgress& /*load*/) { listener.still_running(); });
}

} // namespace culimit
