#include "output/bundle/requirements.h"

namespace culimit {
namespace {

void add_operand_rows(Table& table, const Buffer& buffer) {
    const OperandLayout& operand = buffer.operand.value();
    const View& view = operand.shape.view;
    if (const std::string_view stride = buffer.formulas.stride; operand.least_stride) {
        table.rows.push_back(
            {formatted("{} is at least {}, the length of a stored column or row of {}.", stride,
                       with_commas(*operand.least_stride), buffer.name),
             formatted("{} = {}", stride, with_commas(view.stride.divisor))});
    }
    if (operand.shape.span() > 1 || operand.shape.batches > 1) {
        table.rows.push_back(
            {formatted("{} lies within its allocation.", buffer.name),
             formatted("Both span {}.", counted(operand.shape.extent(), "element"))});
    }
}

// A call's sizes may reach the library in its descriptors, so those calls count too.
void add_integer_rows(Table& table, const Plan& plan) {
    for (const u64 bytes : {sizeof(i32), sizeof(i64)}) {
        i64 largest = 0;
        std::string_view function;
        for (const LibraryCall* const call : plan.all<LibraryCall>()) {
            for (const CallArgument& argument : call->arguments) {
                const auto* const integer = std::get_if<SizedInteger>(&argument);
                if (integer != nullptr && integer->bytes == bytes &&
                    std::abs(integer->value) > std::abs(largest)) {
                    largest = integer->value;
                    function = call->symbol;
                }
            }
        }
        if (largest != 0) {
            table.rows.push_back(
                {formatted("Each {}-bit argument fits its type.", 8 * bytes),
                 formatted("The largest is {}, in {}.", with_commas(largest), function)});
        }
    }
}

} // namespace

Table requirements_met(const Plan& plan) {
    Table table{{"Requirement", "This call"}};
    for (const std::string_view rule : plan.routine().rules) {
        table.rows.push_back({std::string(rule), "It meets that."});
    }
    for (const Buffer& buffer : plan.operands()) {
        add_operand_rows(table, buffer);
    }
    add_integer_rows(table, plan);
    return table;
}

} // namespace culimit
