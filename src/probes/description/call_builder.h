// Adds the library calls of one case to its plan.
#pragma once

#include "model/data/product.h"
#include "probes/description/operand.h"

namespace culimit::routines {

// An operand as one case has it.
struct PlacedOperand {
    const Operand& described;
    Access access;
    ElementType type;
    Shape shape;
    BufferId buffer;
    Pattern gaps;
    // After the call. The routine's check sets it.
    std::optional<Source> content;
    // Before the call, where that is not what `content` says.
    std::optional<Source> start;
    // The buffer with which `content` is compared.
    std::optional<BufferId> compact;
    std::optional<BufferId> pointer_array;
    // Whether all products of a batch use one matrix.
    bool is_shared = false;
    // Those of its elements that are NaN, if it is an input, or must become so.
    NanCells nans = {};

    OperandAddress address() const {
        return pointer_array ? OperandAddress{*pointer_array, type, 0, true}
                             : OperandAddress{buffer, type, shape.view.offset};
    }
    // The elements from the start of one matrix of a batch to that of the next.
    SizedInteger batch_stride() const {
        return {is_shared ? 0 : static_cast<i64>(shape.view.batch_stride.divisor), 8,
                described.batch_stride};
    }

    // A real operand has no use for the unit.
    template <class Values>
    Content<Values> content_with(const Values& values, ComplexUnit unit = kLeftUnit) const {
        return {shape.view, traits_of(type).encoding,
                gaps,       false,
                values,     shape.view.is_complex ? unit : ComplexUnit{}};
    }
    template <class Values> void hold(const Values& values, ComplexUnit unit = kLeftUnit) {
        content = content_with(values, unit);
    }
};

using CallArguments = std::vector<CallArgument>;

inline SizedInteger int32_value(i64 value) {
    return {value, 4};
}

inline SizedInteger int64_value(i64 value) {
    return {value, 8};
}

inline SizedInteger integer_of(const Quantity& quantity, const ProbeInput& input, u64 bytes = 8) {
    return {quantity.in(input), bytes, quantity};
}

// The cudaDataType.
Constant data_type_of(ElementType type);

inline constexpr std::string_view kControlSuffix = "_control";

class CallBuilder {
public:
    // A call that is only made for comparison has a `suffix` for the names of its buffers and
    // slots.
    CallBuilder(const ProbeInput& case_input, Plan& case_plan, std::string_view library,
                std::string_view suffix = {})
        : input(case_input), plan(case_plan), library_(library), suffix_(suffix) {}

    // Gives each a buffer.
    void place(const std::vector<Operand>& described);
    PlacedOperand& operand(std::string_view name);
    // Null where the call has none.
    PlacedOperand* find_operand(std::string_view name);
    // These two need the content of every operand.
    void fill_operands();
    void verify_operands();

    bool is_under_test() const { return suffix_.empty(); }
    void add_step(Action action) {
        plan.steps.push_back({std::move(action), is_under_test(), suffix_ == kControlSuffix});
    }

    SlotValue slot(std::string name, std::string_view type, u64 bytes);
    SlotValue slot(std::string name, ElementType type, i64 value);
    SlotValue slot(std::string name, std::string_view type, Constant value);
    SlotValue slot(std::string name, const SizedInteger& value);
    SlotValue slot(std::string name, const Real& value);
    // It holds the operand's address.
    SlotValue slot(const PlacedOperand& operand);
    // This call's slot of that name, if there is one yet.
    std::optional<SlotValue> find_slot(std::string_view name) const;

    LibraryCall call(LibraryCall::Purpose purpose, std::string function,
                     CallArguments passed) const;
    void set_up(std::string function, CallArguments passed);
    // For a function such as cublasSetStream_v2.
    void set_stream(std::string function, SlotValue handle);
    void clean_up(std::string function, CallArguments passed);

    // Calls create(&object, passed...) now, and destroy(object) at the end.
    SlotValue create(std::string name, std::string_view type, std::string create_function,
                     std::string destroy_function, CallArguments passed);
    // Calls a function that gives a workspace's size, with the arguments so far and then `last`.
    void query(std::string function, const CallArguments& last);
    // These give the slot that points to it. Unless the case says what it holds, the second is
    // filled with noise.
    SlotValue allocate_workspace(CallArgument bytes, Side side = Side::device);
    SlotValue allocate_asked_workspace(SlotValue count, std::optional<ElementType> of = {});

    // Adds arguments to the call under test.
    template <class... Passed> void pass(const Passed&... more) {
        (arguments.emplace_back(more), ...);
    }

    const ProbeInput& input;
    Plan& plan;
    std::vector<PlacedOperand> operands;
    // Of the call under test: its name, the width of its integers, and its arguments so far.
    std::string symbol;
    u64 integer_bytes = 8;
    CallArguments arguments;
    // The positions of those that the function which gives the workspace's size does not take.
    std::vector<std::size_t> not_in_query;
    std::vector<Action> after_call;

private:
    void add_fill(const Fill& fill);
    void fill_pointer_array(PlacedOperand& placed);

    std::string_view library_;
    std::string_view suffix_;
};

} // namespace culimit::routines
