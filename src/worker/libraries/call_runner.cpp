#include "worker/libraries/call_runner.h"

#include "support/overloaded.h"

#include <cstring>

namespace culimit {

CallRunner::CallRunner(const Plan& plan, const std::vector<Allocation>& buffers,
                       Libraries& libraries, u64 stream)
    : plan_(plan), buffers_(buffers), libraries_(libraries), stream_(stream) {
    slots_.reserve(plan.slots.size());
    for (const Slot& slot : plan.slots) {
        slots_.push_back(initial_words(slot));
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
    if (call.library != library_name_) {
        library_ = &libraries_.load(call.library);
        library_name_ = call.library;
    }
    Library& library = *library_;
    std::vector<PassedValue> arguments = values_of(call);
    if (call.purpose == LibraryCall::Purpose::create_handle) {
        set(std::get<SlotAddress>(call.arguments.at(0)).of.slot,
            library.handle(call.symbol, stream_));
    } else if (call.purpose == LibraryCall::Purpose::clean_up) {
        clean_ups_.push_back({library, call.symbol, std::move(arguments)});
    } else if (call.purpose != LibraryCall::Purpose::set_stream || stream_ != 0) {
        try {
            library.call(call.symbol, arguments);
        } catch (const DeviceError& error) {
            if (call.may_be_unknown && error.name.ends_with("INVALID_VALUE")) {
                throw Unsupported(
                    formatted("{}, since this version lacks that attribute", error.what()),
                    kNotSupported);
            }
            throw;
        }
    }
}

void CallRunner::require(const RequireCount& requirement) {
    if (number_in(requirement.value) < requirement.least) {
        throw Unsupported(std::string(requirement.reason), kNotSupported);
    }
}

u64 CallRunner::bits_of(const CallArgument& argument) {
    return std::visit(
        Overloaded{
            [](const SizedInteger& integer) { return static_cast<u64>(integer.value); },
            [](const Constant& constant) { return static_cast<u64>(constant.value); },
            [&](const OperandAddress& operand) {
                return reinterpret_cast<u64>(buffers_.at(operand.buffer).data +
                                             operand.offset * size_of(operand.type));
            },
            [&](const SlotValue& value) { return static_cast<u64>(number_in(value)); },
            [&](const SlotAddress& slot) { return reinterpret_cast<u64>(address_of(slot.of)); },
            [&](Stream /*stream*/) { return stream_; },
            [](std::nullptr_t /*none*/) { return u64{0}; }},
        argument);
}

i64 CallRunner::number_in(const SlotValue& value) {
    i64 number = 0;
    std::memcpy(&number, address_of(value), std::min(value.bytes, sizeof number));
    return value.bytes == 4 ? static_cast<i32>(number) : number;
}

u8* CallRunner::address_of(const SlotValue& value) {
    if (const auto* const operand = std::get_if<OperandAddress>(&plan_.slots[value.slot].initial)) {
        set(value.slot, bits_of(*operand));
    }
    return reinterpret_cast<u8*>(slots_.at(value.slot).data()) +
           value.element * plan_.slots[value.slot].bytes + value.offset;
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
