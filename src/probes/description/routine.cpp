#include "probes/description/routine.h"

#include "support/overloaded.h"

namespace culimit::routines {
namespace {

std::vector<Parameter> table_of(std::vector<Parameter> table, const std::vector<Routine>& members) {
    const auto add = [&](const std::vector<Parameter>& more) {
        for (const Parameter& parameter : more) {
            if (!contains(names_of_each(table), parameter.name)) {
                table.push_back(parameter);
            }
        }
    };
    for (const Routine& routine : members) {
        add(routine.signature.parameters);
        for (const Operand& operand : routine.signature.operands) {
            add(operand.parameters());
        }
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
    Plan plan;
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

Probe family(std::string_view name, std::string_view summary, std::vector<Parameter> shared,
             std::vector<Routine> members) {
    Probe probe{name, summary, table_of(std::move(shared), members), {}, {}, "content"};
    for (const Routine& routine : members) {
        for (const std::string_view library : routine.libraries) {
            if (!contains(probe.libraries, library)) {
                probe.libraries.push_back(library);
            }
        }
    }
    probe.plan = [name, table = probe.parameters,
                  members = std::move(members)](const ProbeInput& input) {
        for (const Routine& routine : members) {
            if (routine.applies(input)) {
                return plan_of(routine, table, input);
            }
        }
        throw std::logic_error(formatted("no routine of {} takes these parameters", name));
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
