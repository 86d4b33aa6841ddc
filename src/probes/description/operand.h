// A matrix or a vector that a routine reads or writes on the device.
#pragma once

#include "probes/description/rules.h"

namespace culimit::routines {

enum class Access { in, out, in_out };

struct Operand {
    // Its size as the routine computes with it, after any transposition.
    Operand& matrix(Quantity row_count, Quantity column_count);
    Operand& vector(Quantity length) { return matrix(length, 1); }

    // These two add that parameter to the routine, and offset_NAME for the operand's alignment.
    // Without either, the elements are packed.
    Operand& leading(std::string_view parameter);
    Operand& increment(std::string_view parameter, std::string_view help = {});

    // These name a flag, and a choice of "col" or "row".
    Operand& transposed_by(std::string_view flag);
    Operand& ordered_by(std::string_view choice);
    // It adds that parameter, for the elements from one matrix to the next.
    Operand& batched_by(Quantity count, std::string_view parameter);
    // Then it has a single column, or row in row order, and is passed a leading dimension of 0.
    Operand& broadcast_if(Condition condition);
    Operand& in_row_order();
    Operand& of_type(TypeRule rule);

    // Its strides and its offset.
    std::vector<Parameter> parameters() const;
    bool is_transposed(const ProbeInput& input) const;
    bool is_in_row_order(const ProbeInput& input) const;
    i64 stored_rows(const ProbeInput& input) const {
        return (is_transposed(input) ? columns : rows).in(input);
    }
    i64 stored_columns(const ProbeInput& input) const {
        return (is_transposed(input) ? rows : columns).in(input);
    }
    bool is_broadcast(const ProbeInput& input) const { return broadcast && broadcast(input); }
    // Throws ValueError for a stride that the library does not allow.
    Shape shape(const ProbeInput& input) const;

    std::string_view name;
    Access access;
    TypeRule type = type_in("type");
    Quantity rows = 1;
    Quantity columns = 1;
    Quantity batch = 1;
    std::string_view stride;
    bool stride_is_increment = false;
    std::string_view stride_help;
    std::string_view batch_stride;
    std::string_view offset;
    Condition broadcast;
    std::string_view transpose_flag;
    std::string_view order_choice;
    bool always_row_order = false;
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

} // namespace culimit::routines
