#include "worker/compiler/explanation.h"

#include "model/compiler/smaller_forms.h"
#include "model/compiler/steps.h"

#include <numeric>

namespace culimit::compiler {
namespace {

std::string value_text(i128 value, const Type& type) {
    return type.is_real() && type.element == nullptr ? formatted("{}", widened(value, type))
                                                     : literal_text(value, type);
}

Sample sample_at(ResultPlace place, const Program& program, const Evaluation& traced,
                 const Attempt& attempt) {
    std::vector<std::string> given;
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        if (const Operation& one = *program.statements[at].operation;
            one.is_given() || one.form == Form::thread) {
            given.push_back(
                formatted("v{}={}", at, value_text(traced.values[at][place.input], *one.result)));
        }
    }
    const Type& type = *program.statements[place.output].operation->type;
    const i128 right = traced.answer(place.output, place.input);
    const i128 found = traced.result(place.output, place.input, attempt.after);
    const Type& stored = &type == &kPred ? kU8 : type;
    return {place.index(),
            formatted("{:#x}", stored.bits_of(right)),
            formatted("{:#x}", stored.bits_of(found)),
            value_text(right, stored),
            value_text(found, stored),
            given.empty() ? "any input" : joined(given, " ")};
}

// Whatever reads that value then reads it through the operation `hide`.
std::optional<Program> hiding(Program program, std::size_t value) {
    const Operation& maker = *program.statements[value].operation;
    const Operation* const hide = find_operation("hide", *maker.result);
    if (hide == nullptr || maker.form == Form::variable) {
        return std::nullopt;
    }
    const std::size_t hidden = program.statements.size();
    for (Statement& statement : program.statements) {
        std::ranges::replace(statement.operands, Operand{value}, Operand{hidden});
    }
    program.statements.push_back({hide, {{value}}});
    std::vector<std::size_t> order(hidden);
    std::iota(order.begin(), order.end(), 0);
    order.insert(order.begin() + static_cast<i64>(value) + 1, hidden);
    program = rearranged(program, order);
    return first_flaw(program) ? std::nullopt : std::optional(program);
}

// Empty where hiding no one value helps.
std::string workaround_by_hiding(const Program& program, Bench& bench) {
    constexpr std::size_t kMostTried = 24;
    std::vector<Program> forms;
    std::vector<std::size_t> values;
    for (std::size_t at = program.statements.size(); at-- != 0 && forms.size() < kMostTried;) {
        if (std::optional<Program> form = hiding(program, at)) {
            forms.push_back(std::move(*form));
            values.push_back(at);
        }
    }
    const std::vector<Attempt> attempts = bench.test(forms);
    const auto right = std::ranges::find(attempts, Outcome::ok, &Attempt::outcome);
    return right == attempts.end()
               ? ""
               : formatted("XOR v{} with a zero that the compiler cannot see, such as a kernel "
                           "parameter",
                           values[static_cast<std::size_t>(right - attempts.begin())]);
}

} // namespace

Observation failure_of(const Program& program, const Attempt& attempt) {
    const Evaluation traced(program, true);
    Observation seen{attempt.outcome, attempt.reason, attempt.error};
    seen.details.emplace_back(kPatternDetail,
                              pattern_of(program, traced, in_any_output(attempt.wrong)));
    if (attempt.outcome != Outcome::wrong_result) {
        return seen;
    }
    std::vector<ResultPlace> places;
    for (const auto& [output, inputs] : attempt.wrong) {
        for (u64 input = 0; input < kInputs; ++input) {
            places.insert(places.end(), inputs[input] ? 1 : 0, {output, input});
        }
    }
    // The plainest comes first, and from the first launch if it can. There all threads may have the
    // same values, which makes a reproducer short. The rest are spread evenly, to stand for all.
    const auto& [first_output, wrong] = attempt.wrong.front();
    const Inputs early = wrong & inputs_of_launch(0);
    seen.samples = {
        sample_at({first_output, plainest_input(program, traced, early.any() ? early : wrong)},
                  program, traced, attempt)};
    for (std::size_t at = 1; at < kMostSamples; ++at) {
        const Sample sample = sample_at(places[at * (places.size() - 1) / (kMostSamples - 1)],
                                        program, traced, attempt);
        if (std::ranges::count(seen.samples, sample.place, &Sample::place) == 0 ||
            static_cast<u64>(sample.index) / kInputs != first_output) {
            seen.samples.push_back(sample);
        }
    }
    const Sample& first = seen.samples.front();
    seen.buffer = "results";
    seen.mismatches = places.size();
    seen.first_bad = first.index;
    seen.reason =
        formatted("{} wrong; for {} it gave {} and not {}", counted(places.size(), "result"),
                  first.place, first.actual_value, first.expected_value);
    return seen;
}

void explain(Observation& failure, const Program& program, Bench& bench) {
    const auto unoptimized = [&](const Program& one) {
        return bench.test({&one, 1}, Optimization::without_ptxas).front().outcome;
    };
    std::vector<std::string> workarounds;
    if (std::string hidden = workaround_by_hiding(program, bench); !hidden.empty()) {
        workarounds.push_back(std::move(hidden));
    }
    const bool needs_optimizer = unoptimized(program) == Outcome::ok;
    if (needs_optimizer) {
        workarounds.push_back(formatted("compile with {}", kWithoutPtxas));
    }
    // Where ptxas is wrong without its optimizer too, the same program as PTX shows that.
    const Program as_ptx{Language::ptx, program.statements};
    const bool is_of_ptxas = program.language == Language::ptx || needs_optimizer ||
                             (!first_flaw(as_ptx) && unoptimized(as_ptx) == failure.outcome);
    failure.details.emplace_back(kStageDetail, std::string(is_of_ptxas ? "ptxas" : "nvvm"));
    if (!workarounds.empty()) {
        failure.details.emplace_back(kWorkaroundDetail, joined(workarounds, ", or "));
    }
}

} // namespace culimit::compiler
