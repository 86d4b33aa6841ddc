#include "probes/description/routine.h"

#include "probes/description/comparison.h"
#include "probes/description/leftovers.h"
#include "probes/description/promises.h"

namespace culimit::routines {
namespace {

void add_parameters(std::vector<Parameter>& table, const Routine& routine) {
    const auto add = [&](const std::vector<Parameter>& more) {
        for (const Parameter& parameter : more) {
            if (!contains(names_of_each(table), parameter.name)) {
                table.push_back(parameter);
            }
        }
    };
    add(routine.signature.parameters);
    for (const Operand& operand : routine.signature.operands) {
        add(operand.parameters());
    }
}

std::size_t member_for(const std::vector<Routine>& members, const ProbeInput& input) {
    for (std::size_t at = 0; at < members.size(); ++at) {
        if (members[at].applies(input)) {
            return at;
        }
    }
    throw std::logic_error("no routine of the probe takes these parameters");
}

std::vector<Parameter> table_of(std::vector<Parameter> table, const std::vector<Routine>& members) {
    table.push_back(promise_parameter(members));
    table.push_back(leftovers_parameter());
    for (const Routine& routine : members) {
        add_parameters(table, routine);
    }
    std::stable_sort(table.begin(), table.end(), [](const Parameter& left, const Parameter& right) {
        return left.role < right.role;
    });
    return table;
}

void validate(const Routine& routine, const std::vector<Parameter>& table, const ProbeInput& input,
              std::string_view narrow_interface) {
    for (const Parameter& parameter : table) {
        const bool is_stride =
            parameter.role == ParameterRole::stride && parameter.applies_to(input);
        if (is_stride && input.number(parameter.name) == 0) {
            throw ValueError(formatted("'{}' cannot be 0", parameter.name));
        }
        if (!narrow_interface.empty() && (is_stride || parameter.role == ParameterRole::size)) {
            require_32_bits(input, parameter.name, narrow_interface);
        }
    }
    for (const auto& [holds, mistake] : routine.requirements) {
        if (!holds(input)) {
            throw ValueError(std::string(mistake));
        }
    }
}

std::vector<CheckKind> checks_of(const Routine& routine) {
    if (!routine.comparison) {
        return {CheckKind::exact};
    }
    return routine.repeating_sizes.empty() ? std::vector{CheckKind::compact}
                                           : std::vector{CheckKind::compact, CheckKind::repeats};
}

bool is_past_32_bits(const Plan& plan) {
    return std::ranges::any_of(plan.operands(), [](const Buffer& buffer) {
        return buffer.bytes > std::numeric_limits<i32>::max();
    });
}

Plan plan_of(const Routine& routine, const std::vector<Parameter>& table, const ProbeInput& input) {
    validate(routine, table, input, routine.narrow_interface(input));
    Plan plan{.subject = RoutineSubject{routine.is_documented(input)}};
    for (const auto& [holds, rule] : routine.stated_rules) {
        if (holds(input)) {
            plan.routine().rules.push_back(rule);
        }
    }
    for (const auto& [each, factors] : routine.slow_parts) {
        double seconds = each;
        for (const Quantity& factor : factors) {
            seconds *= static_cast<double>(factor.in(input));
        }
        plan.routine().serial_seconds += seconds;
    }
    // A longer call may be of so many launches that capturing it takes minutes.
    constexpr double kLongestCapturedSeconds = 0.05;
    plan.routine().can_be_captured =
        routine.can_be_captured && plan.routine().serial_seconds < kLongestCapturedSeconds;
    // A step is large, and a suite plans each of its cases several times.
    plan.steps.reserve(64);
    plan.routine().promise = promise_of(routine, input);
    CallBuilder call(input, plan, routine.libraries.front());
    call.place(routine.signature.operands);
    if (routine.exact_check) {
        routine.exact_check(call);
    }
    if (plan.routine().promise == Promise::same_bits) {
        add_earlier_call(routine, call);
    } else if (routine.comparison && plan.routine().promise != Promise::result) {
        add_nan_check(routine, call);
    } else if (routine.comparison) {
        add_comparison(routine, *routine.comparison, call);
    }
    call.fill_operands();
    add_call(routine, call);
    call.verify_operands();
    if (plan.routine().is_documented && is_past_32_bits(plan)) {
        plan.note =
            "the manual states no limit that this call exceeds, and the interface accepts it";
    }
    return plan;
}

} // namespace

Routine& Routine::parameters(std::vector<Parameter> more) {
    std::move(more.begin(), more.end(), std::back_inserter(signature.parameters));
    return *this;
}

Routine& Routine::require(Condition holds, std::string_view mistake) {
    requirements.emplace_back(std::move(holds), mistake);
    return *this;
}

Routine& Routine::documented_if(Condition holds) {
    is_documented = both(std::move(is_documented), std::move(holds));
    return *this;
}

Routine& Routine::states(Condition holds, std::string_view rule) {
    stated_rules.emplace_back(std::move(holds), rule);
    return *this;
}

Routine& Routine::with_aligned_pointers() {
    states(always, "Each pointer of a batch is aligned, to 16 bytes at most.");
    return documented_if([operands = signature.operands](const ProbeInput& input) {
        return std::ranges::all_of(operands, [&](const Operand& operand) {
            const Shape shape = operand.shape(input);
            const u64 steps =
                shape.view.offset | (shape.batches > 1 ? shape.view.batch_stride.divisor : 0);
            return !operand.has_pointer_array || steps * size_of(operand.type(input)) % 16 == 0;
        });
    });
}

Routine& Routine::exact(ExactCheck check) {
    exact_check = std::move(check);
    return *this;
}

Routine& Routine::multiplies(ExactCheck check, Condition sums_in_f32) {
    if (sums_in_f32) {
        // A library may round the product before it adds C, as cuBLASLt does with a beta of 1.
        promises(Promise::precision, [sums_in_f32 = std::move(sums_in_f32)](const ProbeInput& in) {
            return sums_in_f32(in) && in.real("beta") == 0;
        });
    }
    if (is_repeatable) {
        promises(Promise::same_bits, has_floating_type);
    }
    return promises(Promise::nan_input, has_floating_type).exact(std::move(check));
}

Routine& Routine::promises(Promise promise, Condition holds) {
    promised[promise] = std::move(holds);
    return *this;
}

Routine& Routine::passes_nan(std::string_view input) {
    nan_input = input;
    return promises(Promise::nan_input);
}

Routine& Routine::compared(Comparison how) {
    comparison = std::move(how);
    return is_repeatable ? promises(Promise::same_bits) : *this;
}

Routine& Routine::repeats_along(Quantity size) {
    repeating_sizes.push_back(std::move(size));
    return *this;
}

Routine& Routine::compared_with(Routine on_full_matrix) {
    comparison = on_full_matrix.comparison;
    full_form = std::make_shared<const Routine>(std::move(on_full_matrix));
    return *this;
}

Routine& Routine::takes(double seconds, std::vector<Quantity> factors) {
    slow_parts.emplace_back(seconds, std::move(factors));
    return *this;
}

Routine& Routine::not_captured() {
    can_be_captured = false;
    return *this;
}

Routine& Routine::named(TextRule function, TextRule section) {
    symbol = std::move(function);
    manual_section = std::move(section);
    return *this;
}

Routine& Routine::when(Condition condition) {
    applies = std::move(condition);
    return *this;
}

Probe Routine::probe(std::string_view name, std::string_view summary) const {
    return family(name, summary, {}, {*this});
}

Probe family(std::string_view name, std::string_view summary, const std::vector<Parameter>& shared,
             const std::vector<Routine>& members) {
    Probe probe{name, summary, table_of(shared, members), {}, {}, "content"};
    std::vector<std::vector<std::string_view>> used;
    for (const Routine& routine : members) {
        add_missing(probe.libraries, routine.libraries);
        add_missing(probe.tested_libraries, {routine.libraries.front()});
        add_missing(probe.operands, names_of_each(routine.signature.operands));
        used.push_back(names_of_each(table_of(shared, {routine})));
        probe.set_up_seconds = std::max(probe.set_up_seconds, routine.set_up_seconds);
        add_missing(probe.checks, checks_of(routine));
    }
    probe.plan = [table = probe.parameters, members](const ProbeInput& input) {
        return plan_of(members[member_for(members, input)], table, input);
    };
    probe.uses = [members, used](const ProbeInput& input) -> const std::vector<std::string_view>& {
        return used[member_for(members, input)];
    };
    return probe;
}

void add_call(const Routine& routine, CallBuilder& call) {
    call.symbol = routine.symbol(call.input);
    call.integer_bytes = routine.narrow_interface(call.input).empty() ? 8 : 4;
    routine.signature.pass(call);
    LibraryCall made = call.call(call.is_under_test() ? LibraryCall::Purpose::under_test
                                                      : LibraryCall::Purpose::for_comparison,
                                 call.symbol, std::move(call.arguments));
    if (call.is_under_test()) {
        made.manual_section = routine.manual_section(call.input);
        if (const std::optional<Pattern> pattern = leftovers_of(call.input, call.plan)) {
            call.add_step(LeaveInSharedMemory{*pattern});
        }
    }
    call.add_step(std::move(made));
    for (Action& action : call.after_call) {
        call.add_step(std::move(action));
    }
}

void require_32_bits(const ProbeInput& input, std::string_view parameter,
                     std::string_view interface) {
    if (const i64 value = input.number(parameter);
        std::abs(value) > std::numeric_limits<i32>::max()) {
        throw ValueError(formatted("'{}' is {}, which does not fit the 32-bit integers of {}",
                                   parameter, with_commas(value), interface));
    }
}

} // namespace culimit::routines
