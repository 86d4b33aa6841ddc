// A matrix or a vector that a routine reads or writes on the device.
#pragma once

#include "probes/description/rules.h"

namespace culimit::routines {

enum class Access { in, out, in_out };

// Changes the seeded values of an operand, so that they are what the routine requires.
using SeedRule = std::function<void(Seeded& values, const ProbeInput& input)>;
using DefinedRule = std::function<DefinedPart(const ProbeInput& input)>;

struct Operand {
    // Its size as the routine computes with it, after any transposition.
    Operand& matrix(Quantity row_count, Quantity column_count);
    Operand& vector(Quantity length) { return matrix(std::move(length), 1); }

    // These two add that parameter to the routine, and offset_NAME for the operand's alignment.
    // Without either, the elements are packed.
    Operand& leading(std::string_view parameter);
    Operand& increment(std::string_view parameter);

    // These name a flag, and a choice of "col" or "row".
    Operand& transposed_by(std::string_view flag);
    Operand& ordered_by(std::string_view choice);
    // It adds that parameter, for the elements from one matrix to the next. Without one, they lie
    // back to back.
    Operand& batched_by(Quantity count, std::string_view parameter = {});
    // The routine takes an array of pointers to its matrices.
    Operand& by_pointers();
    // Then it has a single column, or row in row order, and is passed a leading dimension of 0.
    Operand& broadcast_if(Condition condition);
    // Its batch stride may also be 0, or so short that the matrices interleave.
    Operand& in_any_batch_layout();
    // For one with no leading dimension. It adds that parameter, for its alignment.
    Operand& offset_by(std::string_view parameter);
    // Its leading dimension must be a multiple of this.
    Operand& in_steps_of(i64 multiple);
    // Otherwise the call has no such operand.
    Operand& present_if(Condition condition);
    // For an input, which is then an output.
    Operand& written_if(Condition condition);
    Operand& in_row_order();
    Operand& of_type(TypeRule rule);
    // The call may overwrite its elements with anything.
    Operand& as_scratch();

    // These two are for a routine whose result is compared.
    Operand& seeded(SeedRule rule);
    Operand& defined_in(DefinedRule rule);

    // Its strides and its offset.
    std::vector<Parameter> parameters() const;
    bool is_transposed(const ProbeInput& input) const;
    bool is_in_row_order(const ProbeInput& input) const;
    const Quantity& stored_rows(const ProbeInput& input) const {
        return is_transposed(input) ? columns : rows;
    }
    const Quantity& stored_columns(const ProbeInput& input) const {
        return is_transposed(input) ? rows : columns;
    }
    bool is_present(const ProbeInput& input) const { return !presence || presence(input); }
    Access access_in(const ProbeInput& input) const {
        return is_written && is_written(input) ? Access::out : access;
    }
    // Whether all products of a batch use one matrix.
    bool is_shared(const ProbeInput& input) const {
        return has_any_batch_layout && input.number(batch_stride) == 0;
    }
    bool is_broadcast(const ProbeInput& input) const { return broadcast && broadcast(input); }
    // Throws ValueError for a stride that the library does not allow.
    Shape shape(const ProbeInput& input) const;
    // Its leading dimension where it has no gaps.
    i64 least_stride(const ProbeInput& input) const;
    std::vector<Spacing> spacings(const Shape& placed, const ProbeInput& input) const;

    std::string_view name;
    Access access;
    TypeRule type = type_in("type");
    Quantity rows = 1;
    Quantity columns = 1;
    Quantity batch = 1;
    std::string_view stride;
    bool stride_is_increment = false;
    std::string_view batch_stride;
    std::string_view offset;
    // cuFFT's stored lengths of its two inner dimensions.
    std::array<std::string_view, 2> embedding;
    Condition broadcast;
    Condition presence;
    Condition is_written;
    bool has_any_batch_layout = false;
    i64 stride_multiple = 1;
    std::string_view transpose_flag;
    std::string_view order_choice;
    bool always_row_order = false;
    bool has_pointer_array = false;
    bool is_scratch = false;
    // LAPACK's `info`, which must be set to 0.
    bool is_status = false;
    SeedRule seed_rule;
    DefinedRule defined_rule;
    // These two replace `shape` and `spacings`, for a layout that only one library has.
    std::function<Shape(const ProbeInput&)> own_shape;
    std::function<std::vector<Spacing>(const Shape&, const ProbeInput&)> own_spacings;
};

inline Operand input(std::string_view name) {
    return {name, Access::in};
}

inline Operand output(std::string_view name) {
    return {name, Access::out};
}

inline Operand in_out(std::string_view name) {
    return {name, Access::in_out};
}

inline Operand status(std::string_view name, const Quantity& count = 1) {
    Operand operand = output(name).vector(count).of_type(fixed_type(ElementType::int32));
    operand.is_status = true;
    return operand;
}

// Throws ValueError.
void require_at_least(std::string_view parameter, u64 value, u64 least);

} // namespace culimit::routines
