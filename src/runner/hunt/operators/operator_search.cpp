#include "runner/hunt/operators/operator_search.h"

#include "model/result/unexamined_findings.h"
#include "probes/operator.h"
#include "runner/hunt/operators/operator_finding.h"
#include "runner/hunt/operators/sweeps.h"

namespace culimit {
namespace {

class OperatorSearch final : public SoloSearch {
public:
    explicit OperatorSearch(OperatorFile file) : file_(std::move(file)) {}

    void begin(Tester& tester, Recorder& recorder) override {
        tester_ = &tester;
        recorder_ = &recorder;
        for (const DeclaredOperator& declared : file_.operators) {
            // A resumed hunt goes through its stored cases again.
            entry_named(coverage().by_operator, declared.name) = {};
            std::erase_if(coverage().left_out,
                          [&](const LeftOut& one) { return one.routine == declared.name; });
            const std::vector<OperatorSweep> sweeps = sweeps_of(declared, file_.path);
            if (waiting_.emplace_back(Visit{&declared, {sweeps.begin(), sweeps.end()}})
                    .sweeps.empty()) {
                end(waiting_.back(),
                    "each of its axes has a list of sizes, so none can be enlarged");
                waiting_.pop_back();
            }
        }
        coverage().operators = coverage().operators.value_or(0);
    }

    bool is_done() const override { return waiting_.empty(); }

    std::vector<Finding> take_turn() override {
        const auto next = std::ranges::min_element(
            waiting_, {}, [](const Visit& one) { return one.sweeps.front().round; });
        const OperatorSweep sweep = std::move(next->sweeps.front());
        next->sweeps.pop_front();
        run_sweep(*next, sweep);
        if (next->sweeps.empty()) {
            waiting_.erase(next);
        }
        return std::exchange(found_, {});
    }

private:
    struct Visit {
        const DeclaredOperator* declared;
        std::deque<OperatorSweep> sweeps;
        bool has_run = false;
        bool has_enlarged_axis = false;
    };

    HuntRecord& record() const { return recorder_->report().hunt.value(); }
    Coverage& coverage() const { return record().coverage; }

    void end(Visit& visit, const std::string& reason) const {
        entry_named(coverage().by_operator, visit.declared->name).ended = reason;
        visit.sweeps.clear();
    }

    void leave_out(const TestOperator& test, SkipCause cause, const std::string& reason) const {
        coverage().leave_out(
            {test.function, cause, "", 1,
             formatted("with {} ({}): {}", aim_of(test), sizes_text(test.sizes), reason)});
    }

    std::optional<Result> attempt(const TestOperator& test, u64 pass = 0) const {
        const Job job = job_of(test);
        const SkipRules& rules = recorder_->context().skip_rules;
        if (const KnownFault* const bug =
                tester_->policy.allows_faults() ? nullptr : rules.known.hazard(job)) {
            coverage().leave_out({test.function, SkipCause::allow_faults, bug->cause(), 1,
                                  "the known bug would fault the GPU, which needs --allow-faults"});
            return std::nullopt;
        }
        const std::string id = hunted_id(job);
        if (const Result* const stored = pass == 0 ? tester_->find_case(id) : nullptr) {
            return *stored;
        }
        Result result = tester_->run_by_itself({.job = job, .id = id}, pass);
        entry_named(result.seen.details, kAimDetail) = aim_of(test);
        return result;
    }

    void enter(const Result& result) const {
        if (!tester_->has_case(result.id)) {
            tester_->enter(result, Trigger::long_dimension);
        }
    }

    void run_sweep(Visit& visit, const OperatorSweep& sweep) {
        for (const TestOperator& test : sweep.tests) {
            const std::optional<Result> result = attempt(test);
            if (!result) {
                return;
            }
            if (needs_finding(*result)) {
                if (file(visit, sweep, *result)) {
                    count_case(visit, *result);
                }
            } else if (result->verdict == Verdict::error) {
                note_error(visit, test, *result);
            } else if (result->verdict == Verdict::pass) {
                count_case(visit, *result);
                enter(*result);
            } else if (result->skip == SkipCause::unsupported) {
                enter(*result);
            } else if (result->skip == SkipCause::no_library) {
                end(visit, result->seen.reason);
            } else {
                leave_out(test, result->skip.value(), result->seen.reason);
                widen_type(visit, sweep, may_be_rounding(*result));
            }
            visit.has_run = true;
            if (!goes_on_after(*result, sweep.reach)) {
                return;
            }
        }
    }

    static bool goes_on_after(const Result& result, Reach reach) {
        // The next is 32 times as long.
        constexpr u64 kMostThinElements = u64{1} << 24;
        return reach == Reach::long_axis
                   ? result.verdict == Verdict::pass &&
                         detail_number(result, kElementsDetail) < kMostThinElements
                   : result.skip && result.skip != SkipCause::inconclusive &&
                         result.skip != SkipCause::no_library;
    }

    void count_case(Visit& visit, const Result& result) const {
        OperatorCoverage& own = entry_named(coverage().by_operator, visit.declared->name);
        ++own.cases;
        own.most_elements =
            std::max(own.most_elements, detail_number(result, kElementsDetail).value_or(0));
        coverage().operators = static_cast<u64>(std::ranges::count_if(
            coverage().by_operator, [](const auto& one) { return one.second.cases != 0; }));
        if (operator_test_of(result.params).stride != 0) {
            return;
        }
        std::vector<std::string> unchecked;
        for (const auto& [key, value] : result.seen.details) {
            if (const std::string name = key.substr(std::min(key.size(), kUncheckedDetail.size()));
                key.starts_with(kUncheckedDetail) &&
                (!visit.has_enlarged_axis || contains(own.unchecked, name))) {
                unchecked.push_back(name);
            }
        }
        own.unchecked = std::move(unchecked);
        visit.has_enlarged_axis = true;
    }

    void note_error(Visit& visit, const TestOperator& test, const Result& result) const {
        const bool has_raised = !result.seen.traceback.empty() && !harmed_device(result);
        if (has_raised && visit.has_run) {
            leave_out(test, SkipCause::unsupported, result.seen.reason);
        } else if (has_raised && file_.is_built_in()) {
            end(visit, "this PyTorch lacks it here: " + result.seen.reason);
        } else {
            enter(result);
            end(visit, result.seen.reason);
        }
    }

    static void widen_type(Visit& visit, OperatorSweep sweep, bool may_help) {
        if (const std::optional<ElementType> wider =
                wider_type(*visit.declared, sweep.tests.front().type);
            may_help && wider) {
            for (TestOperator& test : sweep.tests) {
                test.type = wider;
            }
            visit.sweeps.push_front(std::move(sweep));
        }
    }

    // Gives whether it is one more failure of a finding that there is.
    bool counts_with_earlier(const Result& failure) const {
        const Finding own = operator_finding(failure);
        const auto earlier = std::ranges::find_if(record().findings, [&](const Finding& one) {
            return one.cause == own.cause && one.known == own.known;
        });
        if (earlier == record().findings.end()) {
            return false;
        }
        Finding more = *earlier;
        ++more.count;
        enter(failure);
        recorder_->enter(std::move(more), failure.id);
        return true;
    }

    // Gives whether the failure stands.
    bool file(Visit& visit, const OperatorSweep& sweep, const Result& failure) {
        if (harmed_device(failure)) {
            end(visit, formatted("it {} in {}",
                                 failure.seen.outcome == Outcome::fault ? "faulted the GPU"
                                                                        : effect_of(failure.seen),
                                 failure.id));
        } else if (find_named(failure.seen.details, kSmallSizesDetail) != nullptr) {
            end(visit, "it is wrong at small sizes, so they cannot be a reference");
        }
        if (tester_->has_case(failure.id) || counts_with_earlier(failure)) {
            return true;
        }
        FailingSize found{failure};
        try {
            found = find_failing_size(
                failure, *visit.declared,
                [&](const TestOperator& test, u64 pass) { return attempt(test, pass); });
        } catch (...) {
            keep(failure, std::move(found));
            throw;
        }
        const std::optional<Result> further = found.harm ? found.harm : found.other;
        const bool stands = found.doubt.empty() || found.is_hidden;
        if (found.doubt.empty() && !found.is_hidden) {
            keep(failure, std::move(found));
        } else if (!found.is_hidden) {
            entry_named(coverage().by_operator, visit.declared->name).doubt = found.doubt;
            leave_out(operator_test_of(failure.params), SkipCause::inconclusive, found.doubt);
            widen_type(visit, sweep, true);
        }
        if (further && needs_finding(*further)) {
            return file(visit, sweep, *further) || stands;
        }
        if (further) {
            note_error(visit, operator_test_of(further->params), *further);
        }
        return stands;
    }

    void keep(const Result& first, FailingSize found) {
        if (!counts_with_earlier(found.failure)) {
            Finding finding = operator_finding(found);
            finding.count = 1;
            finding.title +=
                found.failure.like.empty()
                    ? ""
                    : recorder_->context().skip_rules.known.likeness_to(found.failure.like);
            found.failure.runs = found.repeats + 1;
            found.failure.failed_runs = found.failed_repeats + 1;
            enter(found.failure);
            if (found.neighbour) {
                enter(*found.neighbour);
            }
            recorder_->enter(finding, found.failure.id);
            found_.push_back(std::move(finding));
        }
        // By this a resumed hunt knows that the sweep has ended.
        if (!tester_->has_case(first.id)) {
            Result filed = first;
            filed.runs = filed.failed_runs = 1;
            enter(filed);
        }
    }

    OperatorFile file_;
    Tester* tester_ = nullptr;
    Recorder* recorder_ = nullptr;
    std::deque<Visit> waiting_;
    std::vector<Finding> found_;
};

} // namespace

std::unique_ptr<SoloSearch> operator_search(OperatorFile file) {
    return std::make_unique<OperatorSearch>(std::move(file));
}

} // namespace culimit
