#include "probes/description/comparison.h"

namespace culimit::routines {
namespace {

// Primes, so that positions a power of two apart differ.
constexpr i64 kLongPeriod = 127;
constexpr i64 kShortPeriod = 3;
constexpr i64 kControlPadding = 8;

// A size along which the operands of this case repeat.
struct Repetition {
    std::string_view size;
    i64 period;
    // Whether it is the order of a triangle that is updated.
    bool is_of_triangle;
};

std::vector<Repetition> repetitions_of(const Routine& routine, CallBuilder& tested) {
    // With no stride, the compact call would be the call itself.
    const bool has_strides = std::ranges::any_of(tested.operands, [](const PlacedOperand& placed) {
        return !placed.described.stride.empty() || !placed.described.batch_stride.empty();
    });
    std::vector<Repetition> found;
    for (const Quantity& size : routine.repeating_sizes) {
        const std::string_view name = size.parameter_in(tested.input.params);
        tested.plan.routine().checked_sizes.push_back(name);
        const bool is_long = tested.input.number(name) > 4 * kLongPeriod;
        if (is_long || (!has_strides && tested.input.number(name) > kShortPeriod)) {
            const bool is_of_triangle =
                std::ranges::any_of(tested.operands, [&](const PlacedOperand& one) {
                    return one.described.rows == size && one.described.columns == size;
                });
            found.push_back({name, is_long ? kLongPeriod : kShortPeriod, is_of_triangle});
        }
    }
    return found;
}

AxisPeriods periods_of(const Operand& operand, const std::vector<Repetition>& repetitions,
                       const ProbeInput& input) {
    const auto along = [&](const Quantity& axis) {
        const auto found =
            std::ranges::find(repetitions, axis.parameter_in(input.params), &Repetition::size);
        return divider(found != repetitions.end() ? static_cast<u64>(found->period) : kNoPeriod);
    };
    return {along(operand.rows), along(operand.columns), along(operand.batch)};
}

ProbeInput with_params(const ProbeInput& input, const Named<Scalar>& params) {
    return {params, input.facts, input.salt, input.call, input.guard};
}

Named<Scalar> tightened(const Routine& reference, const ProbeInput& tested,
                        const std::vector<Repetition>& repetitions, bool is_control) {
    Named<Scalar> params = tested.params;
    const ProbeInput input = with_params(tested, params);
    const auto set = [&](std::string_view name, i64 value) {
        if (!name.empty()) {
            entry_named(params, name) = value;
        }
    };
    for (const auto& [size, period, is_of_triangle] : repetitions) {
        set(size, is_control       ? std::min(input.number(size), 3 * period + 2)
                  : is_of_triangle ? 2 * period
                                   : period);
    }
    const i64 padding = is_control ? kControlPadding : 0;
    for (const Operand& operand : reference.signature.operands) {
        set(operand.offset, 0);
        set(operand.stride,
            operand.stride_is_increment
                ? (input.number(operand.stride) < 0 ? -1 : 1) * (is_control ? i64{2} : 1)
                : operand.least_stride(input) + padding);
        if (!operand.batch_stride.empty()) {
            set(operand.batch_stride, kLargestSize);
            const View one = operand.shape(input).view;
            set(operand.batch_stride,
                static_cast<i64>(checked_multiply(one.runs.divisor, one.stride.divisor)) + padding);
        }
    }
    return params;
}

// What the operands hold, and how closely results must agree.
struct Numbers {
    SeededKind kind;
    double largest;
    double bound;
    double scale;
};

Numbers numbers_for(const Comparison& how, const ProbeInput& input) {
    const auto magnitude = [&](std::string_view name, double otherwise) {
        return input.has(name) ? std::abs(static_cast<double>(input.number(name))) : otherwise;
    };
    const double alpha = magnitude("alpha", 1);
    if (alpha == 0) {
        throw ValueError("with an alpha of 0 the operands would not show in the result");
    }
    const double factor = alpha + magnitude("beta", 0);
    const double roundoff = roundoff_of(input.choice<ElementType>("type"));
    const auto terms = static_cast<double>(how.terms.in(input));
    // A complex product has two terms in each part, and the 3m method adds parts first.
    const double largest =
        std::min(1000.0, std::floor(1 / std::sqrt(8 * terms * factor * roundoff)));
    // In a short sum of whole numbers, an output might by chance be left as it was.
    if (how.is_sum_of_products && terms > 2 && largest >= 2) {
        return {SeededKind::whole, largest, 0, 1};
    }
    return {SeededKind::real, 1, 8 * (8 + std::sqrt(terms)) * roundoff,
            factor * static_cast<double>(how.scale.in(input)) *
                (how.is_sum_of_products ? std::sqrt(terms) : 1)};
}

// `tested` is the case's own input, so that all three calls have the same values.
void seed(CallBuilder& call, const CallBuilder& compact, const ProbeInput& tested,
          const Numbers& numbers, const std::vector<Repetition>& repetitions) {
    for (std::size_t at = 0; at < call.operands.size(); ++at) {
        PlacedOperand& placed = call.operands[at];
        const Operand& operand = placed.described;
        if (placed.content) {
            continue;
        }
        Seeded values{placed.access == Access::out ? SeededKind::poison : numbers.kind,
                      numbers.largest, tested.salt_for(compact.operands[at].described.name),
                      periods_of(operand, repetitions, tested)};
        if (operand.seed_rule) {
            operand.seed_rule(values, tested);
        }
        if (placed.access == Access::in) {
            placed.hold(values);
            continue;
        }
        placed.compact = compact.operands[at].buffer;
        placed.hold(Agreement{values, compact.operands[at].shape.view,
                              operand.defined_rule ? operand.defined_rule(tested) : DefinedPart{},
                              numbers.bound, numbers.scale,
                              std::ranges::any_of(repetitions, &Repetition::is_of_triangle)});
    }
}

// Two calls that both did nothing, or both wrote one value throughout, would agree.
void require_work(CallBuilder& compact) {
    // Any of these starts as poison, with which nothing agrees.
    const bool has_new_output = std::ranges::any_of(compact.operands, [](const PlacedOperand& one) {
        return one.compact && one.access == Access::out;
    });
    const auto first = std::ranges::find_if(compact.operands, [](const PlacedOperand& one) {
        return one.compact && is_floating(one.type) && !one.described.is_scratch;
    });
    Content<Agreement> content = std::get<Content<Agreement>>(first->content.value());
    const auto require_mismatch = [&](const Source& source, std::string_view mistake) {
        compact.add_step(RequireMismatch{
            {first->buffer, compact.plan.buffers[first->buffer].capacity(), source, Role::output,
             Side::device,
             std::holds_alternative<Content<Agreement>>(source) ? first->compact : std::nullopt},
            formatted("the compact call left '{}' {}", first->described.name, mistake)});
    };
    if (!has_new_output) {
        require_mismatch(first->content_with(content.values.start), "as it was");
    }
    constexpr u64 kFewestThatDiffer = 8;
    const DefinedPart& part = content.values.defined;
    const auto extent = [&](const Quantity& axis, u64 defined) {
        return std::min(static_cast<u64>(axis.in(compact.input)), defined);
    };
    if (extent(first->described.rows, part.rows) * extent(first->described.columns, part.columns) >=
        kFewestThatDiffer) {
        content.values.start.periods = {};
        content.values.is_triangle = false;
        require_mismatch(content, "with one value throughout");
    }
}

} // namespace

void add_comparison(const Routine& routine, const Comparison& how, CallBuilder& tested) {
    Plan& plan = tested.plan;
    const std::vector<Repetition> repetitions = repetitions_of(routine, tested);
    plan.routine().check = repetitions.empty() ? CheckKind::compact : CheckKind::repeats;
    const Numbers numbers = numbers_for(how, tested.input);

    const Routine& reference = routine.full_form ? *routine.full_form : routine;
    if (routine.full_form) {
        plan.routine().checked_sizes.emplace_back("n");
    }
    plan.routine().reference =
        routine.full_form ? formatted("{} on the full matrix", reference.symbol(tested.input))
                          : "the same call on tightly packed operands";

    const Named<Scalar> compact_params = tightened(reference, tested.input, repetitions, false);
    const Named<Scalar> control_params = tightened(reference, tested.input, repetitions, true);
    const ProbeInput compact_input = with_params(tested.input, compact_params);
    const ProbeInput control_input = with_params(tested.input, control_params);
    CallBuilder compact(compact_input, plan, routine.libraries.front(), "_compact");
    CallBuilder control(control_input, plan, routine.libraries.front(), kControlSuffix);
    for (CallBuilder* const call : {&compact, &control}) {
        call->place(reference.signature.operands);
        if (reference.exact_check) {
            reference.exact_check(*call);
        }
        seed(*call, compact, tested.input, numbers, repetitions);
        call->fill_operands();
        add_call(reference, *call);
    }
    require_work(compact);
    control.verify_operands();
    plan.prepare(ConcludeControl{});
    seed(tested, compact, tested.input, numbers, repetitions);
}

void add_earlier_call(const Routine& routine, CallBuilder& tested) {
    RoutineSubject& subject = tested.plan.routine();
    subject.check = CheckKind::reference;
    subject.reference = "an earlier call on the same values";
    // A long sum of them must not overflow f16.
    const int halvings = static_cast<int>(std::bit_width(subject.terms_covered.value_or(1))) / 4;
    const Numbers numbers{SeededKind::real, std::ldexp(1.0, -halvings), 0, 1};
    CallBuilder earlier(tested.input, tested.plan, routine.libraries.front(), "_earlier");
    earlier.place(routine.signature.operands);
    if (routine.exact_check) {
        routine.exact_check(earlier);
    }
    for (CallBuilder* const call : {&earlier, &tested}) {
        for (PlacedOperand& placed : call->operands) {
            // The whole numbers of an exact product would add up alike in any order.
            if (!routine.comparison && is_floating(placed.type)) {
                placed.content.reset();
            }
        }
        seed(*call, earlier, tested.input, numbers, {});
    }
    earlier.fill_operands();
    add_call(routine, earlier);
    require_work(earlier);
}

void add_nan_check(const Routine& routine, CallBuilder& tested) {
    tested.plan.routine().check = CheckKind::written;
    tested.plan.routine().reference = "any matrix without a NaN";
    // An output that is held against itself fails only where it is NaN.
    seed(tested, tested, tested.input, numbers_for(routine.comparison.value(), tested.input), {});
    const auto last_of = [&](const PlacedOperand& placed) {
        return NanCells{static_cast<u64>(placed.described.rows.in(tested.input) - 1),
                        static_cast<u64>(placed.described.columns.in(tested.input) - 1)};
    };
    PlacedOperand& output = *std::ranges::find_if(
        tested.operands, [](const PlacedOperand& one) { return one.access != Access::in; });
    Agreement& values = std::get<Content<Agreement>>(output.content.value()).values;
    if (tested.plan.routine().promise == Promise::nan_input) {
        PlacedOperand& input = tested.operand(routine.nan_input);
        input.nans = last_of(input);
        output.nans = last_of(output);
        values.defined.rows = 0;
        return;
    }
    values.start.kind = SeededKind::poison;
    if (output.described.rows == output.described.columns) {
        values.defined = {.has_lower = !is_upper(tested.input),
                          .has_upper = is_upper(tested.input)};
    }
}

ExactCheck copied_part(std::string_view from, std::string_view to, DefinedRule part) {
    return [from, to, part = std::move(part)](CallBuilder& call) {
        PlacedOperand& source = call.operand(from);
        PlacedOperand& target = call.operand(to);
        const Divider none = divider(kNoPeriod);
        Seeded values{SeededKind::real, 1, call.input.salt_for(from), {none, none, none}};
        source.hold(values);
        values.kind = SeededKind::poison;
        target.hold(Agreement{values, source.shape.view, part(call.input), 0, 1});
        target.compact = source.buffer;
        call.plan.routine().reference = formatted("the input '{}'", from);
    };
}

} // namespace culimit::routines
