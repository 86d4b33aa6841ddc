#include "probes/description/cusparse.h"

namespace culimit::routines {
namespace {

bool has_32_bit_index(const ProbeInput& input) {
    return input.word("index") == "i32";
}

void pass_csr(CallBuilder& call, i64 rows, i64 columns) {
    const PlacedOperand& values = call.operand("values");
    const u64 entries = values.shape.extent();
    const bool is_narrow = has_32_bit_index(call.input);
    if (is_narrow && entries > std::numeric_limits<i32>::max()) {
        throw ValueError(
            formatted("{} do not fit the index type; use i64", counted(entries, "nonzero")));
    }
    const Constant index =
        is_narrow ? Constant{"CUSPARSE_INDEX_32I", 2} : Constant{"CUSPARSE_INDEX_64I", 3};
    call.pass(call.create(
        "A", "cusparseSpMatDescr_t", "cusparseCreateCsr", "cusparseDestroySpMat",
        {int64_value(rows), int64_value(columns), int64_value(static_cast<i64>(entries)),
         call.operand("row_offsets").address(), call.operand("columns").address(), values.address(),
         index, index, Constant{"CUSPARSE_INDEX_BASE_ZERO", 0}, data_type_of(values.type)}));
}

} // namespace

Routine cusparse(std::string_view name, std::vector<std::string_view> types) {
    const std::string_view usual_type = types.front();
    return Routine{.libraries = {"cusparse"},
                   .symbol = fixed_text(formatted("cusparse{}", name)),
                   .manual_section = fixed_text(formatted("cusparse{}()", name)),
                   .narrow_interface =
                       [](const ProbeInput& input) {
                           return has_32_bit_index(input) ? "the index type; use i64" : "";
                       },
                   .signature =
                       library_handle("cusparseHandle_t", "cusparseCreate", "cusparseSetStream")}
        .parameters({type_parameter("type", usual_type, "Element type.", std::move(types))});
}

Argument sparse_operation(std::string_view flag, std::string_view help) {
    return {[=](CallBuilder& call) {
                call.pass(call.input.flag(flag) ? Constant{"CUSPARSE_OPERATION_TRANSPOSE", 1}
                                                : kNotTransposed);
            },
            {as_role(ParameterRole::layout, flag_parameter(flag, "false", help))}};
}

Argument csr_matrix(Quantity rows, Quantity columns) {
    const auto by_entry = [&](std::string_view name) {
        return input(name).matrix(rows, "per_row").in_row_order();
    };
    return {
        [=](CallBuilder& call) { pass_csr(call, rows.in(call.input), columns.in(call.input)); },
        {as_role(ParameterRole::layout,
                 number_parameter("per_row", formatted("min({}, 4)", columns.text()),
                                  "Entries in each row of A, spread up to its last column.", 1,
                                  kMostPerRow)),
         as_role(ParameterRole::layout,
                 choice_parameter("index", "i32",
                                  "Type of A's row offsets and columns. Every size must fit it.",
                                  {"i32", "i64"}))},
        {by_entry("values"), input("row_offsets").vector(rows.plus(1)).of_type(type_in("index")),
         by_entry("columns").of_type(type_in("index"))}};
}

Argument dense_matrix(const Operand& matrix) {
    const auto pass = [matrix](CallBuilder& call) {
        const PlacedOperand& placed = call.operand(matrix.name);
        call.pass(
            call.create(formatted("{}_matrix", matrix.name), "cusparseDnMatDescr_t",
                        "cusparseCreateDnMat", "cusparseDestroyDnMat",
                        {int64_value(matrix.stored_rows(call.input)),
                         int64_value(matrix.stored_columns(call.input)),
                         int64_value(call.input.number(matrix.stride)), placed.address(),
                         data_type_of(placed.type),
                         matrix.is_in_row_order(call.input) ? Constant{"CUSPARSE_ORDER_ROW", 2}
                                                            : Constant{"CUSPARSE_ORDER_COL", 1}}));
    };
    return {pass, {}, {matrix}};
}

Argument queried_workspace() {
    return {[](CallBuilder& call) {
        const SlotValue bytes = call.slot("workspace_bytes", "size_t", 8);
        CallArguments query = call.arguments;
        query.emplace_back(SlotAddress{bytes});
        call.set_up(call.symbol + "_bufferSize", std::move(query));
        call.pass(call.allocate_workspace(bytes));
    }};
}

} // namespace culimit::routines
