#include "model/plan/library_call.h"

#include "support/overloaded.h"

namespace culimit {

u64 bytes_of(const CallArgument& argument) {
    return std::visit(Overloaded{[](const SizedInteger& integer) { return integer.bytes; },
                                 [](const Constant& constant) { return constant.bytes; },
                                 [](const SlotValue& value) { return value.bytes; },
                                 [](const auto& /*pointer*/) { return sizeof(void*); }},
                      argument);
}

std::vector<u64> initial_words(const Slot& slot) {
    std::vector<u64> words(ceil_div(slot.count * slot.bytes, sizeof(u64)));
    std::visit(
        Overloaded{
            [](std::monostate /*zeros*/) {}, [](const OperandAddress& /*address*/) {},
            [&](const Real& real) { words.front() = nearest_real(part_of(real.type), real.value); },
            [&](const Whole& whole) {
                words.front() = encode_whole(whole.value, traits_of(whole.type).encoding);
            },
            [&](const Constant& constant) { words.front() = static_cast<u32>(constant.value); },
            [&](const std::vector<i64>& list) { words.assign(list.begin(), list.end()); }},
        slot.initial);
    return words;
}

} // namespace culimit
