#include "output/repro/calls.h"

#include "support/overloaded.h"

namespace culimit {
namespace {

std::string slot_text(const SlotValue& value, const Plan& plan) {
    const Slot& slot = plan.slots[value.slot];
    return formatted("{}{}{}{}", slot.name, slot.count > 1 ? formatted("[{}]", value.element) : "",
                     value.member.empty() ? "" : ".", value.member);
}

std::string number_text(const Quantity& formula, i64 value, const Listing& listing) {
    return listing.number_text ? listing.number_text(formula, value) : std::to_string(value);
}

std::string literal_of(const std::string& number, ElementType type) {
    if (traits_of(type).is_complex) {
        return formatted("{{{}, 0}}", number);
    }
    // Older headers make a half from a float only.
    return formatted("{}{}", number, is_floating(type) && size_of(type) == 2 ? ".0f" : "");
}

} // namespace

std::string declarator_of(const Slot& slot, const Listing& listing) {
    const auto number = [&](std::size_t at, i64 value) {
        return number_text(at < slot.formulas.size() ? slot.formulas[at] : 0, value, listing);
    };
    const std::string initial = std::visit(
        Overloaded{
            [](std::monostate /*zeros*/) { return std::string("{}"); },
            [&](const Whole& whole) {
                return " = " + literal_of(number(0, whole.value), whole.type);
            },
            [](const Real& real) {
                return traits_of(real.type).is_complex ? formatted(" = {{{}, 0}}", real.value)
                                                       : formatted(" = {:#}", real.value);
            },
            [&](const OperandAddress& operand) { return " = " + argument_text(operand, listing); },
            [](const Constant& constant) { return formatted(" = {}", constant.name); },
            [&](const std::vector<i64>& list) {
                std::vector<std::string> items(list.size());
                for (std::size_t at = 0; at < list.size(); ++at) {
                    items[at] = number(at, list[at]);
                }
                return formatted(" = {{{}}}", joined(items, ", "));
            }},
        slot.initial);
    return formatted("{}{}{}", slot.name, slot.count > 1 ? formatted("[{}]", slot.count) : "",
                     initial);
}

std::string declaration_of(const Slot& slot, const Listing& listing) {
    return formatted("{} {};", slot.type, declarator_of(slot, listing));
}

std::string argument_text(const CallArgument& argument, const Listing& listing) {
    const Plan& plan = listing.plan;
    return std::visit(
        Overloaded{[&](const SizedInteger& integer) {
                       return number_text(integer.formula, integer.value, listing);
                   },
                   [](const Constant& constant) { return std::string(constant.name); },
                   [&](const OperandAddress& operand) {
                       const std::string name = listing.buffer_name(operand.buffer);
                       if (operand.is_pointer_array) {
                           return formatted("({}**){}",
                                            operand.type == ElementType::uint8
                                                ? "void"
                                                : type_in_source(operand.type),
                                            name);
                       }
                       return formatted(
                           "{}{}{}",
                           operand.type == plan.buffers[operand.buffer].type
                               ? ""
                               : formatted("({}*)", type_in_source(operand.type)),
                           name, operand.offset == 0 ? "" : formatted(" + {}", operand.offset));
                   },
                   [&](const SlotValue& value) { return slot_text(value, plan); },
                   [&](const SlotAddress& address) { return "&" + slot_text(address.of, plan); },
                   [](const auto& /*null*/) { return std::string("nullptr"); }},
        argument);
}

std::vector<SlotId> slots_of(const LibraryCall& call) {
    std::vector<SlotId> slots;
    for (const CallArgument& argument : call.arguments) {
        const SlotAddress* const address = std::get_if<SlotAddress>(&argument);
        if (const SlotValue* const value =
                address != nullptr ? &address->of : std::get_if<SlotValue>(&argument)) {
            slots.push_back(value->slot);
        }
    }
    return slots;
}

void declare_slots_of(const LibraryCall& call, Listing& listing) {
    for (const SlotId slot : slots_of(call)) {
        if (!contains(listing.declared_slots, slot)) {
            listing.declared_slots.push_back(slot);
            listing.line(declaration_of(listing.plan.slots[slot], listing));
        }
    }
}

std::string call_text(const LibraryCall& call, const Listing& listing) {
    std::vector<std::string> arguments;
    arguments.reserve(call.arguments.size());
    for (const CallArgument& argument : call.arguments) {
        arguments.push_back(argument_text(argument, listing));
    }
    return formatted("{}({})", call.symbol, joined(arguments, ", "));
}

void print_call(const LibraryCall& call, Listing& listing) {
    if (!contains(listing.libraries, call.library)) {
        listing.libraries.push_back(call.library);
        listing.include(std::string(library_facts(call.library).header));
        listing.line(formatted("print_version(\"{0}\", {0}GetProperty);", call.library));
    }
    declare_slots_of(call, listing);
    listing.require(call_text(call, listing));
}

} // namespace culimit
