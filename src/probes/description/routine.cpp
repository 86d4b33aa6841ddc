#include "probes/description/routine.h"

#include "support/overloaded.h"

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
        const bool is_stride = parameter.role == ParameterRole::stride;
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

const Source& content_of(const PlacedOperand& operand) {
    if (!operand.content) {
        throw std::logic_error(formatted("no check says what '{}' holds", operand.described.name));
    }
    return *operand.content;
}

Source before_call(const PlacedOperand& operand) {
    Source source = content_of(operand);
    std::visit(Overloaded{[&]<class Values>(Content<Values>& content) {
                              content.before_call = operand.described.access != Access::in;
                          },
                          [](auto& /*other*/) {}},
               source);
    return source;
}

Plan plan_of(const Routine& routine, const std::vector<Parameter>& table, const ProbeInput& input) {
    const std::string narrow_interface = routine.narrow_interface(input);
    validate(routine, table, input, narrow_interface);
    Plan plan{.is_documented = routine.is_documented(input)};
    // A step is large, and a suite plans each of its cases several times.
    plan.steps.reserve(64);
    CallBuilder call(input, plan, routine.libraries.front());
    call.operands.reserve(routine.signature.operands.size());
    for (const Operand& operand : routine.signature.operands) {
        call.place(operand);
    }
    routine.exact_check(call);
    for (const PlacedOperand& operand : call.operands) {
        plan.prepare(
            Fill{operand.buffer, plan.buffers[operand.buffer].capacity(), before_call(operand)});
    }

    call.symbol = routine.symbol(input);
    call.integer_bytes = narrow_interface.empty() ? 8 : 4;
    routine.signature.pass(call);
    LibraryCall tested =
        call.call(LibraryCall::Purpose::under_test, call.symbol, std::move(call.arguments));
    tested.manual_section = routine.manual_section(input);
    plan.test(std::move(tested));

    for (const PlacedOperand& operand : call.operands) {
        plan.test(Verify{operand.buffer, plan.buffers[operand.buffer].capacity(),
                         content_of(operand),
                         operand.described.access == Access::in ? Role::input : Role::output});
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
    is_documented = std::move(holds);
    return *this;
}

Routine& Routine::exact(ExactCheck check) {
    exact_check = std::move(check);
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
    }
    probe.plan = [table = probe.parameters, members](const ProbeInput& input) {
        return plan_of(members[member_for(members, input)], table, input);
    };
    probe.uses = [members, used](const ProbeInput& input) -> const std::vector<std::string_view>& {
        return used[member_for(members, input)];
    };
    return probe;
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
