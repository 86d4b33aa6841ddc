#include "probes/description/call_builder.h"

namespace culimit::routines {

Constant data_type_of(ElementType type) {
    static constexpr auto kDataTypes = std::to_array<Constant>({{"CUDA_R_8U", 8},
                                                                {"CUDA_R_8I", 3},
                                                                {"CUDA_R_16U", 22},
                                                                {"CUDA_R_16I", 20},
                                                                {"CUDA_R_32U", 12},
                                                                {"CUDA_R_32I", 10},
                                                                {"CUDA_R_64U", 26},
                                                                {"CUDA_R_64I", 24},
                                                                {"CUDA_R_16F", 2},
                                                                {"CUDA_R_16BF", 14},
                                                                {"CUDA_R_32F", 0},
                                                                {"CUDA_R_64F", 1},
                                                                {"CUDA_C_32F", 4},
                                                                {"CUDA_R_8F_E4M3", 28},
                                                                {"CUDA_R_8F_E5M2", 29},
                                                                {"CUDA_C_32F", 4},
                                                                {"CUDA_C_64F", 5}});
    static_assert(kDataTypes.size() == kElementTraits.size());
    return kDataTypes.at(static_cast<std::size_t>(type));
}

void CallBuilder::place(const Operand& operand) {
    const ElementType type = operand.type(input);
    Shape shape = operand.shape(input);
    shape.view.is_complex = traits_of(type).is_complex;
    const Pattern gaps = noise(input.salt_for(operand.name));
    const BufferId buffer =
        plan.add({std::string(operand.name), part_of(type),
                  checked_multiply(shape.extent(), size_of(type)), gaps, MemorySpace::device,
                  OperandLayout{shape, size_of(type), operand.access != Access::in, operand.stride,
                                operand.batch_stride, operand.batch.parameter}});
    operands.push_back({operand, type, shape, buffer, gaps});
}

PlacedOperand& CallBuilder::operand(std::string_view name) {
    for (PlacedOperand& placed : operands) {
        if (placed.described.name == name) {
            return placed;
        }
    }
    throw std::logic_error(formatted("the routine has no operand '{}'", name));
}

SlotValue CallBuilder::slot(std::string name, std::string_view type, u64 bytes) {
    return plan.add(Slot{std::move(name), type, bytes});
}

SlotValue CallBuilder::slot(std::string name, ElementType type, i64 value) {
    return plan.add(Slot{std::move(name), type_in_source(type), size_of(type), Whole{value, type}});
}

SlotValue CallBuilder::slot(std::string name, std::string_view type, Constant value) {
    return plan.add(Slot{std::move(name), type, sizeof value.value, value});
}

std::optional<SlotValue> CallBuilder::find_slot(std::string_view name) const {
    for (SlotId id = 0; id < plan.slots.size(); ++id) {
        if (plan.slots[id].name == name) {
            return SlotValue{id, plan.slots[id].bytes};
        }
    }
    return std::nullopt;
}

LibraryCall CallBuilder::call(LibraryCall::Purpose purpose, std::string function,
                              CallArguments passed) const {
    return {library_, std::move(function), std::move(passed), purpose};
}

void CallBuilder::set_up(std::string function, CallArguments passed) {
    plan.test(call(LibraryCall::Purpose::set_up, std::move(function), std::move(passed)));
}

void CallBuilder::set_stream(std::string function, SlotValue handle) {
    plan.test(call(LibraryCall::Purpose::set_stream, std::move(function), {handle, Stream{}}));
}

void CallBuilder::clean_up(std::string function, CallArguments passed) {
    plan.test(call(LibraryCall::Purpose::clean_up, std::move(function), std::move(passed)));
}

SlotValue CallBuilder::create(std::string name, std::string_view type, std::string create_function,
                              std::string destroy_function, CallArguments passed) {
    const SlotValue object = slot(std::move(name), type, sizeof(void*));
    passed.insert(passed.begin(), SlotAddress{object});
    set_up(std::move(create_function), std::move(passed));
    clean_up(std::move(destroy_function), {object});
    return object;
}

SlotValue CallBuilder::allocate_workspace(CallArgument bytes) {
    const SlotValue pointer = slot("workspace", "void*", sizeof(void*));
    plan.test(AllocateWorkspace{pointer.slot, bytes});
    return pointer;
}

} // namespace culimit::routines
