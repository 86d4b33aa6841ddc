#include "model/plan/library_call.h"

#include "support/overloaded.h"

namespace culimit {

u64 bytes_of(const CallArgument& argument) {
    return std::visit(Overloaded{[](const SizedInteger& integer) { return integer.bytes; },
                                 [](const Constant& constant) { return sizeof constant.value; },
                                 [](const SlotValue& value) { return value.bytes; },
                                 [](const auto& /*pointer*/) { return sizeof(void*); }},
                      argument);
}

u64 initial_bits(const Slot& slot) {
    if (const Whole* const whole = std::get_if<Whole>(&slot.initial)) {
        return encode_whole(whole->value, traits_of(whole->type).encoding);
    }
    const Constant* const constant = std::get_if<Constant>(&slot.initial);
    return constant != nullptr ? static_cast<u32>(constant->value) : 0;
}

} // namespace culimit
