#include "runner/hunt/hunt.h"

#include "runner/hunt/findings.h"
#include "runner/stop.h"

namespace culimit {
namespace {

// A control can fail at one shape alone.
constexpr u64 kMostErrors = 3;

HuntRecord& start_record(Recorder& recorder, const JournalContent* earlier) {
    if (earlier != nullptr) {
        recorder.resume(*earlier);
    }
    std::optional<HuntRecord>& record = recorder.report().hunt;
    return record ? *record : record.emplace();
}

// Why none of the routine's calls can be run, if that is so.
std::string obstacle_to(const HuntTarget& target, const SkipRules& rules) {
    const std::string_view library =
        target.library.empty() ? target.routine->tested_libraries.front() : target.library;
    if (rules.facts.kind == DeviceKind::host) {
        return formatted("the host device cannot run lib{}", library);
    }
    if (const std::optional<Skip> skip = rules.missing_library(library)) {
        return skip->reason;
    }
    return rules.facts.virtual_memory
               ? ""
               : "a hunt needs a device that supports CUDA's virtual memory management API";
}

} // namespace

Hunt::Hunt(Recorder& recorder, JournalContent* earlier)
    : recorder_(recorder), record_(start_record(recorder, earlier)), tester_(recorder, record_) {
    const RunContext& context = recorder.context();
    // A resumed hunt must not draw the same calls again.
    const u64 seed = earlier != nullptr
                         ? derive_salt(context.head.seed, std::to_string(earlier->results.size()))
                         : context.head.seed;
    for (const HuntTarget& target : hunt_targets(context.head.options.hunt.value().names)) {
        ended(searches_.emplace_back(target, tester_, seed)) =
            obstacle_to(target, context.skip_rules);
    }
    if (earlier != nullptr) {
        adopt(*earlier);
    }
}

void Hunt::adopt(JournalContent& earlier) {
    for (Result& result : earlier.results) {
        for (RoutineSearch& search : searches_) {
            if (search.routine().name == result.probe) {
                search.adopt(result);
            }
        }
        tester_.adopt(std::move(result));
    }
    for (Finding& finding : earlier.findings) {
        record_.keep(std::move(finding));
    }
    if (earlier.unfiled) {
        recorder_.enter(std::move(*earlier.unfiled));
    }
}

std::string& Hunt::ended(const RoutineSearch& search) {
    return entry_named(record_.coverage.routines, search.routine().name).ended;
}

bool Hunt::is_over() const {
    return recorder_.elapsed_s() >= until_s_ ||
           recorder_.report().cases.size() >=
               recorder_.report().head.options.hunt.value().max_cases;
}

RoutineSearch* Hunt::next_search() {
    RoutineSearch* next = nullptr;
    for (RoutineSearch& search : searches_) {
        if (search.is_exhausted() && ended(search).empty()) {
            ended(search) = "it stopped reaching new kernels";
        }
        if (ended(search).empty() &&
            (next == nullptr || search.time_taken() < next->time_taken())) {
            next = &search;
        }
    }
    return next;
}

void Hunt::leave_out(LeftOut call) {
    std::vector<LeftOut>& all = record_.coverage.left_out;
    const auto same = std::find_if(all.begin(), all.end(), [&](const LeftOut& one) {
        return one.routine == call.routine && one.cause == call.cause && one.known == call.known;
    });
    if (same != all.end()) {
        ++same->calls;
    } else {
        all.push_back(std::move(call));
    }
}

void Hunt::file(Tried failure, const HuntListener& listener) {
    for (std::optional<Tried> next = std::move(failure); next;
         next = tester_.take_unexpected_harm()) {
        if (const std::optional<Finding> finding =
                file_failure(std::move(*next), tester_, recorder_)) {
            listener.found(*finding);
        }
    }
}

void Hunt::hunt_once(RoutineSearch& search, const HuntListener& listener) {
    for (Candidate& candidate : search.next_calls()) {
        if (is_over() || !ended(search).empty()) {
            return;
        }
        std::optional<LeftOut> obstacle = tester_.obstacle(candidate);
        obstacle = obstacle ? obstacle : tester_.risk_beyond_net(candidate);
        if (obstacle) {
            leave_out(std::move(*obstacle));
            continue;
        }
        const Result& result = tester_.run(candidate);
        search.charge(candidate, candidate.estimated_seconds());
        if (result.verdict == Verdict::error) {
            if (search.count_error() == kMostErrors) {
                ended(search) =
                    formatted("culimit went wrong in {}: {}", result.id, result.seen.reason);
            }
        } else if (result.skip && result.skip != SkipCause::unsupported) {
            leave_out({result.probe, *result.skip, "", 1, result.seen.reason});
        } else if (result.verdict != Verdict::skip && result.seen.outcome != Outcome::ok) {
            const double before_s = tester_.estimated_seconds();
            file({std::move(candidate), result}, listener);
            search.spend(tester_.estimated_seconds() - before_s);
        }
        tester_.require_few_faults();
    }
}

bool Hunt::carry_out(const HuntListener& listener, double until_s) {
    until_s_ = until_s;
    const auto hunt = [&] {
        tester_.require_few_faults();
        for (RoutineSearch* search = next_search(); search != nullptr && !is_over();
             search = next_search()) {
            recorder_.keep_up();
            stop_if_asked(kNever);
            hunt_once(*search, listener);
        }
    };
    return recorder_.carry_out(hunt,
                               [&](const std::optional<Point>& /*card*/,
                                   const LoadProgress& /*load*/) { listener.still_running(); });
}

} // namespace culimit
