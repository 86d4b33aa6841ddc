#include "worker/libraries/call_runner.h"

#include "support/overloaded.h"

#include <cstring>

namespace culimit {

CallRunner::CallRunner(const Plan& plan, const std::vector<Allocation>& buffers,
                       Libraries& libraries)
    : buffers_(buffers), libraries_(libraries) {
    slots_.reserve(plan.slots.size());
    for (const Slot& slot : plan.slots) {
        slots_.emplace_back(ceil_div(slot.bytes, sizeof(u64))).front() = initial_bits(slot);
    }
}

CallRunner::~CallRunner() {
    for (; !clean_ups_.empty(); clean_ups_.pop_back()) {
        CleanUp& last = clean_ups_.back();
        try {
            last.library.call(last.symbol, last.arguments);
        } catch (const std::exception&) {
            // After a fault these fail, and need not work.
        }
    }
}

void CallRunner::run(const LibraryCall& call) {
    Library& library = libraries_.load(call.library);
    std::vector<PassedValue> arguments = values_of(call);
    if (call.purpose == LibraryCall::Purpose::create_handle) {
        set(std::get<SlotAddress>(call.arguments.at(0)).of.slot, library.handle(call.symbol));
    } else if (call.purpose == LibraryCall::Purpose::clean_up) {
        clean_ups_.push_back({library, call.symbol, std::move(arguments)});
    } else {
        library.call(call.symbol, arguments);
    }
}

u64 CallRunner::bits_of(const CallArgument& argument) {
    return std::visit(
        Overloaded{
            [](const SizedInteger& integer) { return static_cast<u64>(integer.value); },
            [](const Constant& constant) { return static_cast<u64>(constant.value); },
            [&](const OperandAddress& operand) {
                return reinterpret_cast<u64>(buffers_.at(operand.buffer).data);
            },
            [&](const SlotValue& value) { return static_cast<u64>(number_in(value)); },
            [&](const SlotAddress& slot) { return reinterpret_cast<u64>(address_of(slot.of)); },
            [](std::nullptr_t /*none*/) { return u64{0}; }},
        argument);
}

i64 CallRunner::number_in(const SlotValue& value) {
    i64 number = 0;
    std::memcpy(&number, address_of(value), std::min(value.bytes, sizeof number));
    return value.bytes == 4 ? static_cast<i32>(number) : number;
}

u8* CallRunner::address_of(const SlotValue& value) {
    return reinterpret_cast<u8*>(slots_.at(value.slot).data()) + value.offset;
}

std::vector<PassedValue> CallRunner::values_of(const LibraryCall& call) {
    std::vector<PassedValue> values;
    values.reserve(call.arguments.size());
    for (const CallArgument& argument : call.arguments) {
        values.push_back({bits_of(argument), bytes_of(argument)});
    }
    return values;
}

} // namespace culimit
