#include "worker/operators/operator_steps.h"

#include "model/data/boundary.h"
#include "support/bisect.h"
#include "support/rounding.h"

#include <numeric>

namespace culimit {
namespace {

// Each call before the case's own is this many times shorter than the next.
constexpr u64 kRungRatio = 16;

double longest_call_seconds(const TestOperator& test, const DeviceFacts& facts) {
    constexpr double kLongestWatchedSeconds = 0.4;
    const double seconds = static_cast<double>(test.longest_ms) / 1000;
    return facts.kind == DeviceKind::host ? 10 * seconds
           : facts.watchdog               ? std::min(seconds, kLongestWatchedSeconds)
                                          : seconds;
}

} // namespace

void OperatorSteps::prepare(TestOperator& test) {
    const DeclaredOperator& declared = calls_.find(test.function);
    bench_.emplace(OperatorBench{calls_, state_.checker, declared});
    state_.details.emplace_back("call", declared.name);
    const std::vector<std::string_view> axes = names_of_each(declared.axes);
    axis_ = &declared.axes[choose("axis", test.axis, axes)];
    test.axis = axis_->name;
    for (auto& [name, size] : test.sizes) {
        name = axes[choose("axis", name, axes)];
    }
    const DeviceFacts& facts = state_.device.facts();
    if (declared.arrays == (facts.kind == DeviceKind::host ? ArrayKind::cupy : ArrayKind::numpy)) {
        throw Skipped({SkipCause::no_library,
                       formatted("an operator in {} {} --device host", name_of(declared.arrays),
                                 facts.kind == DeviceKind::host ? "cannot run with" : "needs")});
    }
    if (test.length % axis_->multiple != 0) {
        throw ValueError(formatted("{} must be a multiple of {}", test.axis, axis_->multiple));
    }
    if (test.stride != 0 &&
        (least_stride(declared, test) == 0 || test.stride < least_stride(declared, test))) {
        throw ValueError(
            formatted("no input has the axis {}, or they overlap at that stride", test.axis));
    }
    // The framework's libraries need some of the rest.
    const u64 usable = facts.usable_memory.value_or(facts.total_memory);
    memory_limit_ = std::min(state_.plan.memory_limit.value_or(usable / 4 * 3), usable);
    // JAX, and PyTorch on the CPU, allocate beside the heap.
    const bool is_all_in_heap =
        declared.arrays != ArrayKind::jax &&
        (declared.arrays != ArrayKind::torch || facts.kind != DeviceKind::host);
    memory_limit_ /= is_all_in_heap ? 1 : 3;
    if (!calls_.heap().open(memory_limit_, is_all_in_heap)) {
        throw Skipped({SkipCause::address_space,
                       "there is no room, in addresses or in memory, for the guard net"});
    }
}

u64 OperatorSteps::periods_beyond_lesson(const TestOperator& test) const {
    const Lesson& lesson = lesson_.value();
    return test.stride != 0 ? 0 : (test.length - lesson.run->test.length) / lesson.data.period;
}

u64 OperatorSteps::largest_tensor(const TestOperator& test) const {
    const DeclaredOperator& declared = bench_.value().declared;
    u64 largest = 0;
    for (const DeclaredInput& input : declared.inputs) {
        const Tensor tensor = input_of(input, declared, test);
        largest = std::max(largest, input.kind == InputKind::size
                                        ? 0
                                        : tensor.span_bytes() / size_of(tensor.type));
    }
    for (const LearntResult& result : lesson_.value().results) {
        largest = std::max(
            largest, Tensor{.shape = result.shape_after(periods_beyond_lesson(test))}.elements());
    }
    return largest;
}

// It is a whole number of periods, with at least two places of the axis past the boundary.
u64 OperatorSteps::length_past(TestOperator test) const {
    const u64 period = lesson_.value().data.period;
    const auto is_past = [&](i64 periods) -> std::optional<bool> {
        try {
            test.length = checked_multiply(static_cast<u64>(periods), period);
            return largest_tensor(test) > test.elements;
        } catch (const ValueError&) {
            return true;
        }
    };
    const auto most = static_cast<i64>(test.elements / period + kLeastCasePeriods);
    const auto periods = static_cast<u64>(bisect({kLeastCasePeriods - 2, most}, is_past).bad + 1);
    // The small runs that have been made serve for these.
    const u64 step = suits_long_period(periods, 1) ? kLongPeriodFactor : kPeriodsBetweenRuns;
    return checked_multiply(round_up(periods - kFirstRunPeriods, step) + kFirstRunPeriods, period);
}

void OperatorSteps::learn_for(TestOperator& test) {
    const u64 period = test.stride != 0 ? 0 : checked_multiply(kShortPeriod, axis_->multiple);
    lesson_ = learn(bench_.value(), test, {period});
    if (test.length == 0) {
        test.length = length_past(test);
    }
    if (test.length < kLeastCasePeriods * period) {
        throw Skipped({SkipCause::inconclusive,
                       formatted("{} must be at least {}, to be longer than in the small runs",
                                 test.axis, kLeastCasePeriods * period)});
    }
    lesson_ = improved(std::move(*lesson_), bench_.value(), test);
    state_.details.emplace_back(kPeriodDetail, static_cast<i64>(lesson_->data.period));
    if (lesson_->data.empty_middle != EmptyMiddle::nothing) {
        state_.details.emplace_back("zeros_in_middle",
                                    lesson_->data.empty_middle == EmptyMiddle::gradients
                                        ? "gradients"
                                        : "gradients and inputs");
    }
    for (const LearntResult& result : lesson_->results) {
        if (!result.repeats) {
            state_.details.emplace_back(std::string(kUncheckedDetail) + result.small.name, true);
        }
    }
    if (bench_->declared.has_backward && !lesson_->has_backward) {
        state_.details.emplace_back(std::string(kUncheckedDetail) + "gradients", true);
    }
}

void OperatorSteps::note_reach(const TestOperator& test) {
    entry_named(state_.details, kReachedDetail) =
        static_cast<i64>(test.stride != 0 ? test.stride : test.length);
    entry_named(state_.details, kElementsDetail) = static_cast<i64>(largest_tensor(test));
}

void OperatorSteps::perform(const TestOperator& given) {
    TestOperator test = given;
    state_.breadcrumb.in_small_run = true;
    state_.breadcrumb.enter(formatted("running {} at a small size", test.function), Site::device,
                            false);
    prepare(test);
    const u64 held_before = calls_.heap().used_bytes();
    learn_for(test);
    const Lesson& lesson = lesson_.value();
    const DeclaredOperator& declared = bench_.value().declared;
    state_.breadcrumb.in_small_run = false;
    if (!lesson.flaw.empty()) {
        state_.details.emplace_back(kSmallSizesDetail, true);
        state_.details.emplace_back(kResultDetail,
                                    lesson.flawed_result.empty() ? "output" : lesson.flawed_result);
        note_reach(lesson.run->test);
        bytes_ = calls_.heap().peak_bytes() - held_before;
        if (lesson.flawed_result.empty()) {
            start_script(lesson.run->test).writes_astray = true;
            script_outputs();
        }
        state_.checks.count_output(largest_tensor(lesson.run->test),
                                   Observation{lesson.flawed_result.empty() ? Outcome::out_of_bounds
                                                                            : Outcome::wrong_result,
                                               "at a small size already, " + lesson.flaw});
        return;
    }
    if (lesson.checkable() == 0) {
        throw Skipped(
            {SkipCause::inconclusive, formatted("none of its results {}, so none can be checked",
                                                test.stride != 0 ? "is the same in two small runs"
                                                                 : "repeats along " + test.axis)});
    }
    if (test.length > axis_->most || largest_tensor(test) > declared.most_elements) {
        throw Skipped({SkipCause::watchdog, "it is past a limit that the operator declares"});
    }
    std::vector<Rung> rungs{{test}};
    for (const u64 period = lesson.data.period;
         period != 0 && test.length / kRungRatio > 4 * lesson.run->test.length;) {
        const u64 step = kPeriodsBetweenRuns * period;
        test.length = test.length / kRungRatio / step * step + test.length % step;
        rungs.insert(rungs.begin(), {test});
    }
    std::vector<Rung> climbed;
    std::optional<Observation> wrong;
    for (auto rung = rungs.begin(); rung != rungs.end() && !wrong; ++rung) {
        rung->elements = largest_tensor(rung->test);
        // The first call at a size may have compiled something.
        try {
            require_room_and_time(climbed, *rung);
        } catch (const Skipped& skipped) {
            if (skipped.skip.cause != SkipCause::watchdog || climb(climbed.back())) {
                throw;
            }
            require_room_and_time(climbed, *rung);
        }
        wrong = climb(*rung);
        climbed.push_back(*rung);
    }
    if (!wrong && !doubt_.empty()) {
        throw Skipped({SkipCause::inconclusive, doubt_});
    }
    state_.checks.count_output(checked_, std::move(wrong));
}

void OperatorSteps::require_room_and_time(const std::vector<Rung>& climbed, const Rung& next) {
    if (climbed.empty()) {
        return;
    }
    const Rung& last = climbed.back();
    const double ratio = static_cast<double>(next.elements) / static_cast<double>(last.elements);
    const Rung before = climbed.size() > 1 ? climbed[climbed.size() - 2] : last;
    // Workspaces do not grow, so only what the last step added counts.
    if (const double bytes =
            static_cast<double>(last.bytes - std::min(last.bytes, before.bytes)) * ratio;
        bytes > static_cast<double>(memory_limit_)) {
        throw Skipped({SkipCause::max_memory,
                       formatted("needs about {} of memory, and an operator may take {}",
                                 human_bytes(static_cast<u64>(std::min(bytes, 0x1p62))),
                                 human_bytes(memory_limit_))});
    }
    // Its time may rise faster than its size.
    const double seconds =
        last.seconds * std::max(static_cast<double>(kRungRatio), last.seconds / before.seconds);
    if (seconds > longest_call_seconds(next.test, state_.device.facts())) {
        throw Skipped({SkipCause::watchdog,
                       formatted("might hold the device for {}", human_seconds(seconds))});
    }
}

ScriptFacts& OperatorSteps::start_script(const TestOperator& large) {
    const Lesson& lesson = lesson_.value();
    return script_.emplace(ScriptFacts{bench_.value().declared, large, lesson.run->test, "",
                                       state_.device.ordinal().has_value(), lesson.data.period,
                                       lesson.data.empty_middle});
}

void OperatorSteps::script_outputs() {
    for (const LearntResult& result : lesson_.value().results) {
        if (result.small.has_gradient && lesson_->has_backward) {
            script_.value().differentiated.push_back(&result);
        }
    }
}

std::optional<Observation> OperatorSteps::climb(Rung& rung) {
    const Lesson& lesson = lesson_.value();
    const DeclaredOperator& declared = bench_.value().declared;
    FrameworkHeap& heap = calls_.heap();
    note_reach(rung.test);
    state_.begin(
        formatted("running {} with {} of {}", declared.name,
                  rung.test.stride != 0 ? "a stride" : rung.test.axis,
                  with_commas(rung.test.stride != 0 ? rung.test.stride : rung.test.length)),
        Site::device);
    start_script(rung.test);
    const u64 held_before = heap.used_bytes();
    const auto note_memory = [&] { bytes_ = rung.bytes = heap.peak_bytes() - held_before; };
    heap.restart_peak();
    checked_ = 0;
    OperatorRun run(bench_.value(), rung.test, lesson.data);
    std::optional<Observation> wrong;
    try {
        run.forward();
        wrong = check(run, 0);
        // A wrong output may hold indices, with which the backward pass would fault the GPU.
        if (const std::size_t outputs = run.results.size(); !wrong && lesson.has_backward) {
            script_outputs();
            run.backward(lesson.results);
            wrong = check(run, outputs);
        }
    } catch (const DeviceError& error) {
        note_memory();
        entry_named(state_.details, kResultDetail) = run.results.empty() ? "output" : "gradients";
        if (error.is_declined) {
            throw Unsupported(error.what());
        }
        throw;
    }
    note_memory();
    rung.seconds = run.seconds;
    if (const std::string stray = heap.take_stray_write(); !stray.empty() && wrong) {
        wrong->reason += ". Also: " + stray;
    } else if (!stray.empty()) {
        entry_named(state_.details, kResultDetail) = "output";
        script_->writes_astray = true;
        return Observation{Outcome::out_of_bounds, stray};
    }
    return wrong;
}

std::optional<Observation> OperatorSteps::check(const OperatorRun& run, std::size_t first) {
    const Lesson& lesson = lesson_.value();
    // Those that grow come first, since a stray write that is meant for them may spoil the others.
    std::vector<std::size_t> order(run.results.size() - first);
    std::iota(order.begin(), order.end(), first);
    std::ranges::stable_partition(order,
                                  [&](std::size_t at) { return lesson.results.at(at).grows(); });
    for (const std::size_t at : order) {
        const Tensor& large = run.results[at];
        const LearntResult& learnt = lesson.results.at(at);
        const std::vector<u64> shape = learnt.shape_after(periods_beyond_lesson(run.test));
        if (!learnt.repeats && !large.has_gradient) {
            continue;
        }
        if (learnt.growth && (large.shape != shape || large.type != learnt.small.type)) {
            // Small runs cannot tell that from a shape which rightly grows in another way.
            throw Skipped({SkipCause::inconclusive,
                           formatted("its {} has the shape {}, where the small runs foretold {}",
                                     large.name, shape_text(large.shape), shape_text(shape))});
        }
        if (!learnt.repeats) {
            continue;
        }
        const double tolerance = std::max(learnt.rounding, 4 * learnt.small_error);
        const auto verify = [&](double allowed) {
            return verify_against(state_.checker, large, learnt.small,
                                  folds_onto(learnt.small, large, learnt.growth.value()),
                                  reference_for(learnt, allowed));
        };
        const Tally tally = verify(tolerance);
        const double error = double_from(tally.largest_error_bits);
        checked_ += tally.count;
        if (const double accused = least_accused_error(tolerance); error > accused) {
            return describe(large, learnt, verify(accused), tolerance);
        }
        if (tally.mismatches != 0) {
            entry_named(state_.details, kRoundingDetail) = rounded(error, 6);
            doubt_ = formatted("its {} is off by up to {:.2g}%, which rounding may explain",
                               large.name, 100 * error);
        }
    }
    return std::nullopt;
}

Observation OperatorSteps::describe(const Tensor& large, const LearntResult& learnt,
                                    const Tally& tally, double tolerance) {
    ScriptFacts& script = script_.value();
    const std::vector<u64>& growth = learnt.growth.value();
    const std::vector<Fold> folds = folds_onto(learnt.small, large, growth);
    const auto [first, last] = bad_range(tally, 0, static_cast<i64>(large.elements()));
    Observation seen{.outcome = Outcome::wrong_result,
                     .buffer = large.name,
                     .mismatches = tally.mismatches,
                     .unwritten = tally.unwritten,
                     .first_bad = first,
                     .last_bad = last,
                     .boundary = nearest_boundary(first, large.elements(), size_of(large.type))};
    for (const i64 index : first != last ? std::vector{first, last} : std::vector{first}) {
        script.place = script.small_place = coordinates_of(static_cast<u64>(index), large.shape);
        for (std::size_t at = 0; at < folds.size(); ++at) {
            script.small_place[at] = folded(folds[at], script.place[at]);
            if (growth[at] != 0 && index == first) {
                entry_named(state_.details, kWrongFromDetail) =
                    static_cast<i64>(u128{script.place[at]} * script.period / growth[at]);
            }
        }
        seen.samples.push_back(sample_of(
            large.type, index, read_element(state_.device, learnt.small, script.small_place),
            read_element(state_.device, large, script.place), shape_text(script.place)));
    }
    script.wrong = &learnt;
    script.tolerance = least_accused_error(tolerance);
    entry_named(state_.details, kResultDetail) = large.name;
    seen.reason = formatted(
        "{} of the {} of its {}, of shape {}, differ from a small run, first at {} ({}){}",
        with_commas(tally.mismatches), counted(large.elements(), "element"), large.name,
        shape_text(large.shape), seen.samples.front().place, seen.boundary,
        tally.unwritten != 0 ? formatted("; {} were never written", with_commas(tally.unwritten))
                             : "");
    return seen;
}

void OperatorSteps::complete(Execution& execution) const {
    execution.bytes = bytes_;
    if (!bench_ || execution.skip || execution.harness_error ||
        execution.seen.outcome == Outcome::ok) {
        return;
    }
    execution.kept_code.emplace_back(kOperatorsEnding, calls_.text());
    if (std::optional<ScriptFacts> script = script_) {
        script->source = calls_.source_of(bench_->declared.name);
        execution.kept_code.emplace_back(kScriptEnding, operator_script(*script));
    }
}

} // namespace culimit
