#include "probes/description/lt_descriptors.h"

namespace culimit::routines {

void set_attribute(CallBuilder& call, std::string_view kind, const CallArgument& object,
                   Constant attribute, SlotValue value) {
    call.set_up(
        formatted("cublasLt{}SetAttribute", kind),
        {object, attribute, SlotAddress{value}, int64_value(static_cast<i64>(value.bytes))});
}

SlotValue layout_of(CallBuilder& call, std::string_view name) {
    const auto named = [&](std::string_view what) { return formatted("{}_{}", name, what); };
    if (const std::optional<SlotValue> made = call.find_slot(named("layout"))) {
        return *made;
    }
    const PlacedOperand& placed = call.operand(name);
    const Operand& matrix = placed.described;
    const SlotValue layout = call.create(
        named("layout"), "cublasLtMatrixLayout_t", "cublasLtMatrixLayoutCreate",
        "cublasLtMatrixLayoutDestroy",
        {data_type_of(placed.type), integer_of(matrix.stored_rows(call.input), call.input),
         integer_of(matrix.stored_columns(call.input), call.input),
         matrix.is_broadcast(call.input) ? int64_value(0) : integer_of(matrix.stride, call.input)});
    if (matrix.is_in_row_order(call.input)) {
        set_attribute(
            call, "MatrixLayout", layout, {"CUBLASLT_MATRIX_LAYOUT_ORDER", 1},
            call.slot(named("order"), "cublasLtOrder_t", Constant{"CUBLASLT_ORDER_ROW", 1}));
    }
    if (const SizedInteger batch = integer_of(matrix.batch, call.input, 4); batch.value > 1) {
        require_32_bits(call.input, matrix.batch.parameter_in(call.input.params),
                        "cuBLASLt's batch count");
        set_attribute(call, "MatrixLayout", layout, {"CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT", 5},
                      call.slot(named("batch"), batch));
        set_attribute(call, "MatrixLayout", layout,
                      {"CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET", 6},
                      call.slot(named("batch_stride"), placed.batch_stride()));
    }
    return layout;
}

} // namespace culimit::routines
