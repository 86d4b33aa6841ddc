#include "probes/description/arguments.h"

namespace culimit::routines {
namespace {

Argument scale(const char* name, std::string_view default_value, std::string_view help,
               TypeRule type) {
    constexpr i64 kLargestScale = 64;
    Argument argument = scalar(name, name, std::move(type));
    argument.parameters = {
        as_role(ParameterRole::scale,
                number_parameter(name, default_value, help, -kLargestScale, kLargestScale))};
    return argument;
}

} // namespace

Argument::Argument(const Operand& operand)
    : Argument(in_turn({address_of(operand), stride_of(operand)})) {}

Argument::Argument(Constant constant) : pass([=](CallBuilder& call) { call.pass(constant); }) {}

Parameter size_parameter(std::string_view name, std::string_view help,
                         std::string_view default_value, i64 most) {
    return as_role(ParameterRole::size, number_parameter(name, default_value, help, 1, most));
}

Parameter type_parameter(std::string_view name, std::string_view default_value,
                         std::string_view help, std::vector<std::string_view> choices) {
    return as_role(ParameterRole::type,
                   choice_parameter(name, default_value, help, std::move(choices)));
}

Parameter order_parameter(std::string_view help) {
    return as_role(ParameterRole::layout, choice_parameter("order", "col", help, {"col", "row"}));
}

Argument size(std::string_view name, std::string_view help, std::string_view default_value) {
    return {[=](CallBuilder& call) { call.pass(integer_of(name, call.input, call.integer_bytes)); },
            {size_parameter(name, help, default_value)}};
}

Argument mode(std::string_view name, std::string_view help, std::string_view first,
              Constant if_first, std::string_view second, Constant if_second) {
    return {[=](CallBuilder& call) {
                call.pass(call.input.word(name) == first ? if_first : if_second);
            },
            {as_role(ParameterRole::layout, choice_parameter(name, first, help, {first, second}))}};
}

Argument flag(std::string_view name, std::string_view help, Constant if_set, Constant otherwise) {
    return {[=](CallBuilder& call) { call.pass(call.input.flag(name) ? if_set : otherwise); },
            {layout_flag(name, help)}};
}

Argument alpha(TypeRule type, std::string_view default_value) {
    return scale("alpha", default_value, "A whole number, not 0.", std::move(type));
}

Argument beta(TypeRule type, std::string_view default_value) {
    return scale("beta", default_value,
                 "A whole number. With 0 an exactly checked output starts as poison.",
                 std::move(type));
}

Argument scalar(std::string_view name, Quantity value, TypeRule type) {
    return {[name, value = std::move(value), type = std::move(type)](CallBuilder& call) {
        call.pass(
            SlotAddress{call.slot(std::string(name), type(call.input), value.in(call.input))});
    }};
}

Argument data_type(TypeRule type) {
    return {
        [type = std::move(type)](CallBuilder& call) { call.pass(data_type_of(type(call.input))); }};
}

Argument address_of(const Operand& operand) {
    return {[name = operand.name](CallBuilder& call) { call.pass(call.operand(name).address()); },
            {},
            {operand}};
}

Argument stride_of(const Operand& operand) {
    return {[stride = operand.stride](CallBuilder& call) {
        if (!stride.empty()) {
            call.pass(integer_of(stride, call.input, call.integer_bytes));
        }
    }};
}

Argument batch_stride_of(const Operand& operand) {
    return {
        [name = operand.name](CallBuilder& call) { call.pass(call.operand(name).batch_stride()); }};
}

Argument in_turn(std::vector<Argument> arguments) {
    Argument all(Argument::Pass{});
    for (const Argument& one : arguments) {
        all.parameters.insert(all.parameters.end(), one.parameters.begin(), one.parameters.end());
        for (const Operand& operand : one.operands) {
            if (!contains(names_of_each(all.operands), operand.name)) {
                all.operands.push_back(operand);
            }
        }
    }
    // Shared, since a description is copied many times while it is put together.
    all.pass = [shared = std::make_shared<const std::vector<Argument>>(std::move(arguments))](
                   CallBuilder& call) {
        for (const Argument& one : *shared) {
            one.pass(call);
        }
    };
    return all;
}

Argument not_queried(Argument argument) {
    argument.pass = [pass = std::move(argument.pass)](CallBuilder& call) {
        std::size_t at = call.arguments.size();
        for (pass(call); at < call.arguments.size(); ++at) {
            call.not_in_query.push_back(at);
        }
    };
    return argument;
}

Argument either(Condition condition, Argument then, Argument otherwise) {
    Argument both = in_turn({then, otherwise});
    both.pass = [condition = std::move(condition), first = std::move(then.pass),
                 second = std::move(otherwise.pass)](CallBuilder& call) {
        (condition(call.input) ? first : second)(call);
    };
    return both;
}

Argument only_if(Condition condition, Argument argument) {
    return either(std::move(condition), std::move(argument), in_turn({}));
}

Argument library_handle(std::string_view type, std::string_view create,
                        std::string_view set_stream) {
    return {[=](CallBuilder& call) {
        // All the calls of a plan share it, and it is the first slot.
        const bool made = !call.plan.slots.empty();
        const SlotValue handle =
            made ? SlotValue{0, sizeof(void*)} : call.plan.add(Slot{"handle", type, sizeof(void*)});
        if (!made) {
            // A library that cannot start says nothing of the routine.
            call.plan.prepare(call.call(LibraryCall::Purpose::create_handle, std::string(create),
                                        {SlotAddress{handle}}));
        }
        if (!set_stream.empty()) {
            call.set_stream(std::string(set_stream), handle);
        }
        call.pass(handle);
    }};
}

} // namespace culimit::routines
