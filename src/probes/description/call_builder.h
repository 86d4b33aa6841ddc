// Adds the library calls of one case to its plan.
#pragma once

#include "model/data/product.h"
#include "probes/description/operand.h"

namespace culimit::routines {

// An operand as one case has it.
struct PlacedOperand {
    const Operand& described;
    ElementType type;
    Shape shape;
    BufferId buffer;
    Pattern gaps;
    // After the call. The routine's exact check sets it.
    std::optional<Source> content;

    OperandAddress address() const { return {buffer, type, shape.view.offset}; }
    // The elements from the start of one matrix of a batch to that of the next.
    i64 batch_stride() const { return static_cast<i64>(shape.view.batch_stride.divisor); }

    // A real operand has no use for the unit.
    template <class Values> void hold(const Values& values, ComplexUnit unit = kLeftUnit) {
        content = Content<Values>{shape.view, traits_of(type).encoding,
                                  gaps,       false,
                                  values,     shape.view.is_complex ? unit : ComplexUnit{}};
    }
};

using CallArguments = std::vector<CallArgument>;

inline SizedInteger int32_value(i64 value) {
    return {value, 4};
}

inline SizedInteger int64_value(i64 value) {
    return {value, 8};
}

// The cudaDataType.
Constant data_type_of(ElementType type);

class CallBuilder {
public:
    CallBuilder(const ProbeInput& case_input, Plan& case_plan, std::string_view library)
        : input(case_input), plan(case_plan), library_(library) {}

    // Gives it a buffer.
    void place(const Operand& operand);
    PlacedOperand& operand(std::string_view name);

    SlotValue slot(std::string name, std::string_view type, u64 bytes);
    SlotValue slot(std::string name, ElementType type, i64 value);
    SlotValue slot(std::string name, std::string_view type, Constant value);
    // The slot of that name, if there is one yet.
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
    // Gives the slot that points to it.
    SlotValue allocate_workspace(CallArgument bytes);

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

private:
    std::string_view library_;
};

} // namespace culimit::routines
