#include "probes/description/call_builder.h"

#include "probes/description/leftovers.h"
#include "support/overloaded.h"

namespace culimit::routines {
namespace {

const Source& content_of(const PlacedOperand& operand) {
    if (!operand.content) {
        throw std::logic_error(formatted("no check says what '{}' holds", operand.described.name));
    }
    return *operand.content;
}

template <class Change> Source changed(Source source, Change change) {
    std::visit(Overloaded{[&]<class Values>(Content<Values>& content) { change(content); },
                          [](auto& /*other*/) {}},
               source);
    return source;
}

} // namespace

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
                                                                {"CUDA_C_64F", 5},
                                                                {"CUDA_C_16F", 6},
                                                                {"CUDA_C_16BF", 15}});
    static_assert(kDataTypes.size() == kElementTraits.size());
    return kDataTypes.at(static_cast<std::size_t>(type));
}

void CallBuilder::place(const std::vector<Operand>& described) {
    operands.reserve(described.size());
    for (const Operand& operand : described) {
        if (!operand.is_present(input)) {
            continue;
        }
        const Access access = operand.access_in(input);
        const ElementType type = operand.type(input);
        Shape shape = operand.shape(input);
        shape.view.is_complex = traits_of(type).is_complex;
        const Pattern gaps = noise(input.salt_for(operand.name));
        Buffer buffer{std::string(operand.name).append(suffix_), part_of(type),
                      checked_multiply(shape.extent(), size_of(type)), gaps};
        buffer.formulas = {shape.batches,  operand.rows,         operand.columns,  operand.batch,
                           operand.stride, operand.batch_stride, operand.embedding};
        if (is_under_test()) {
            buffer.operand = {shape, size_of(type), access != Access::in,
                              operand.spacings(shape, input),
                              operand.batch.parameter_in(input.params)};
            if (!operand.stride.empty() && !operand.stride_is_increment && !operand.own_shape &&
                !operand.is_broadcast(input)) {
                buffer.operand->least_stride = operand.least_stride(input);
            }
        }
        operands.push_back({operand, access, type, shape, plan.add(std::move(buffer)), gaps});
        operands.back().is_shared = operand.is_shared(input);
        if (operand.is_status) {
            operands.back().hold(Ramp{0, 0});
        }
    }
}

void CallBuilder::add_fill(const Fill& fill) {
    plan.steps.push_back({fill, false, suffix_ == kControlSuffix});
}

void CallBuilder::fill_pointer_array(PlacedOperand& placed) {
    const u64 count = placed.shape.batches;
    const Pattern gaps = noise(input.salt_for("pointers"));
    const BufferId array =
        plan.add({formatted("{}_pointers", plan.buffers[placed.buffer].name), ElementType::uint64,
                  checked_multiply(count, sizeof(void*)), gaps});
    const auto in_bytes = [&](u64 elements) {
        return static_cast<i64>(checked_multiply(elements, size_of(placed.type)));
    };
    const View& view = placed.shape.view;
    const Ramp addresses{in_bytes(view.offset),
                         count > 1 ? in_bytes(view.batch_stride.divisor) : 0};
    add_fill({array, count,
              Content<Ramp>{column_vector(count, 1).view, {8, 0}, gaps, false, addresses},
              Side::device, placed.buffer});
    placed.pointer_array = array;
}

void CallBuilder::fill_operands() {
    for (PlacedOperand& placed : operands) {
        const auto as_before_call = [&](auto& content) {
            content.before_call = placed.access != Access::in;
            content.nans = placed.nans;
        };
        add_fill({placed.buffer, plan.buffers[placed.buffer].capacity(),
                  placed.start ? *placed.start : changed(content_of(placed), as_before_call)});
        if (placed.described.has_pointer_array) {
            fill_pointer_array(placed);
        }
    }
}

void CallBuilder::verify_operands() {
    for (const PlacedOperand& placed : operands) {
        const Operand& operand = placed.described;
        add_step(Verify{placed.buffer, plan.buffers[placed.buffer].capacity(),
                        changed(content_of(placed),
                                [&](auto& content) {
                                    content.is_scratch = operand.is_scratch;
                                    content.nans = placed.nans;
                                }),
                        placed.access == Access::in ? Role::input : Role::output, Side::device,
                        placed.compact});
    }
}

PlacedOperand* CallBuilder::find_operand(std::string_view name) {
    for (PlacedOperand& placed : operands) {
        if (placed.described.name == name) {
            return &placed;
        }
    }
    return nullptr;
}

PlacedOperand& CallBuilder::operand(std::string_view name) {
    if (PlacedOperand* const placed = find_operand(name)) {
        return *placed;
    }
    throw std::logic_error(formatted("the routine has no operand '{}'", name));
}

SlotValue CallBuilder::slot(std::string name, std::string_view type, u64 bytes) {
    return plan.add(Slot{std::move(name.append(suffix_)), type, bytes});
}

SlotValue CallBuilder::slot(std::string name, ElementType type, i64 value) {
    return plan.add(Slot{std::move(name.append(suffix_)), type_in_source(type), size_of(type),
                         Whole{value, type}});
}

SlotValue CallBuilder::slot(std::string name, std::string_view type, Constant value) {
    return plan.add(Slot{std::move(name.append(suffix_)), type, sizeof value.value, value});
}

SlotValue CallBuilder::slot(std::string name, const SizedInteger& value) {
    const SlotValue made = slot(
        std::move(name), value.bytes == 8 ? ElementType::int64 : ElementType::int32, value.value);
    plan.slots[made.slot].formulas = {value.formula};
    return made;
}

SlotValue CallBuilder::slot(std::string name, const Real& value) {
    return plan.add(Slot{std::move(name.append(suffix_)), type_in_source(value.type),
                         size_of(value.type), value});
}

SlotValue CallBuilder::slot(const PlacedOperand& operand) {
    return plan.add(Slot{plan.buffers[operand.buffer].name + "_pointer", "void*", sizeof(void*),
                         operand.address()});
}

std::optional<SlotValue> CallBuilder::find_slot(std::string_view name) const {
    const std::string own = std::string(name).append(suffix_);
    for (SlotId id = 0; id < plan.slots.size(); ++id) {
        if (plan.slots[id].name == own) {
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
    add_step(call(LibraryCall::Purpose::set_up, std::move(function), std::move(passed)));
}

void CallBuilder::set_stream(std::string function, SlotValue handle) {
    add_step(call(LibraryCall::Purpose::set_stream, std::move(function), {handle, Stream{}}));
}

void CallBuilder::clean_up(std::string function, CallArguments passed) {
    add_step(call(LibraryCall::Purpose::clean_up, std::move(function), std::move(passed)));
}

SlotValue CallBuilder::create(std::string name, std::string_view type, std::string create_function,
                              std::string destroy_function, CallArguments passed) {
    const SlotValue object = slot(std::move(name), type, sizeof(void*));
    passed.insert(passed.begin(), SlotAddress{object});
    set_up(std::move(create_function), std::move(passed));
    clean_up(std::move(destroy_function), {object});
    return object;
}

SlotValue CallBuilder::allocate_workspace(CallArgument bytes, Side side) {
    const SlotValue pointer =
        slot(side == Side::host ? "host_workspace" : "workspace", "void*", sizeof(void*));
    add_step(AllocateWorkspace{pointer.slot, std::move(bytes), 1, side,
                               side == Side::device ? leftovers_of(input, plan) : std::nullopt});
    return pointer;
}

SlotValue CallBuilder::allocate_asked_workspace(SlotValue count, std::optional<ElementType> of) {
    static constexpr auto kPointerTypes = std::to_array<std::pair<ElementType, std::string_view>>(
        {{ElementType::f32, "float*"},
         {ElementType::f64, "double*"},
         {ElementType::c32, "cuComplex*"},
         {ElementType::c64, "cuDoubleComplex*"}});
    std::string_view pointer_type = "void*";
    for (const auto& [type, name] : kPointerTypes) {
        pointer_type = of == type ? name : pointer_type;
    }
    const SlotValue pointer = slot("workspace", pointer_type, sizeof(void*));
    add_step(
        AllocateWorkspace{pointer.slot, count, of ? size_of(*of) : 1, Side::device,
                          leftovers_of(input, plan)
                              .value_or(noise(input.salt_for(formatted("workspace{}", suffix_))))});
    return pointer;
}

void CallBuilder::query(std::string function, const CallArguments& last) {
    CallArguments taken;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (!contains(not_in_query, at)) {
            taken.push_back(arguments[at]);
        }
    }
    taken.insert(taken.end(), last.begin(), last.end());
    set_up(std::move(function), std::move(taken));
}

} // namespace culimit::routines
