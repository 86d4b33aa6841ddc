#include "probes/description/cusparse.h"

#include "probes/description/cublas.h"

namespace culimit::routines {
namespace {

bool has_32_bit_index(const ProbeInput& input) {
    return input.word("index") == "i32";
}

Argument sparse_handle() {
    return library_handle("cusparseHandle_t", "cusparseCreate", "cusparseSetStream");
}

// As in cusparseCreateCsr.
std::string_view format_in_symbols(const ProbeInput& input) {
    return format_of(input) == "csr" ? "Csr" : format_of(input) == "csc" ? "Csc" : "Coo";
}

void pass_sparse_matrix(CallBuilder& call, const SparseMatrix& matrix) {
    const bool is_narrow = has_32_bit_index(call.input);
    const bool is_coo = format_of(call.input) == "coo";
    const bool is_empty = matrix.of_structure == Access::out;
    SizedInteger entries = entry_count(call, is_narrow);
    entries.bytes = 8;
    const auto array = [&](std::string_view name, bool is_given) {
        return is_given ? CallArgument(call.operand(name).address()) : nullptr;
    };
    CallArguments passed{
        integer_of(matrix.rows, call.input), integer_of(matrix.columns, call.input),
        is_empty ? int64_value(0) : entries, array("row_offsets", !is_empty || !is_coo),
        array("columns", !is_empty),         array("values", !is_empty)};
    passed.insert(passed.end(), is_coo ? 1 : 2,
                  is_narrow ? Constant{"CUSPARSE_INDEX_32I", 2}
                            : Constant{"CUSPARSE_INDEX_64I", 3});
    passed.insert(passed.end(), {kIndexBaseZero, data_type_of(call.operand("values").type)});
    call.pass(call.create("sparse_matrix", "cusparseSpMatDescr_t",
                          formatted("cusparseCreate{}", format_in_symbols(call.input)),
                          "cusparseDestroySpMat", std::move(passed)));
}

SlotValue workspace_by(const std::string& function, CallBuilder& call) {
    const SlotValue bytes = call.slot("workspace_bytes", "size_t", 8);
    call.query(function, {SlotAddress{bytes}});
    return call.allocate_asked_workspace(bytes);
}

// Some routines have no choice of it.
bool names_32_bit_index(const ProbeInput& input) {
    return input.has("index") && has_32_bit_index(input);
}

} // namespace

Routine cusparse(std::string_view name, std::string_view suffix,
                 std::vector<std::string_view> types) {
    return Routine{.libraries = {"cusparse"},
                   .symbol = fixed_text(formatted("cusparse{}{}", name, suffix)),
                   .manual_section = fixed_text(formatted("cusparse{}()", name)),
                   .narrow_interface =
                       [](const ProbeInput& input) {
                           return has_32_bit_index(input) ? "the index type; use i64" : "";
                       },
                   .signature = sparse_handle()}
        .states(names_32_bit_index,
                "With 32-bit indices, each size and leading dimension is under 2^31.")
        .parameters({type_parameter("type", "f32", "Element type.", std::move(types))});
}

Routine cusparse_32_bit(std::string_view name) {
    constexpr std::string_view kLetter = "<t>";
    const bool has_letter = name.starts_with(kLetter);
    Routine routine = cusparse(name);
    routine.narrow_interface = fixed_text("this routine");
    if (has_letter) {
        routine.symbol = [=](const ProbeInput& input) {
            return formatted("cusparse{:c}{}", type_letter(input.choice<ElementType>("type")),
                             name.substr(kLetter.size()));
        };
    } else {
        routine.signature = sparse_handle();
    }
    return routine;
}

Argument sparse_operation(std::string_view flag_name, std::string_view help) {
    return flag(flag_name, help, {"CUSPARSE_OPERATION_TRANSPOSE", 1},
                {"CUSPARSE_OPERATION_NON_TRANSPOSE", 0});
}

Quantity SparseMatrix::lines() const {
    return contains(formats, "csc") ? if_so({"format", "csc"}, columns, rows) : rows;
}

Quantity SparseMatrix::positions() const {
    return contains(formats, "csc") ? if_so({"format", "csc"}, rows, columns) : columns;
}

Operand SparseMatrix::values() const {
    return Operand{"values", of_values}.matrix(lines(), "per_row").in_row_order();
}

Operand SparseMatrix::offsets(TypeRule index) const {
    Operand operand = Operand{"row_offsets", of_structure}.in_row_order().of_type(std::move(index));
    const Question is_coo("format", "coo");
    return contains(formats, "coo") ? operand.matrix(if_so(is_coo, lines(), lines().plus(1)),
                                                     if_so(is_coo, "per_row", 1))
                                    : operand.vector(lines().plus(1));
}

Operand SparseMatrix::indices(TypeRule index) const {
    return Operand{"columns", of_structure}
        .matrix(lines(), "per_row")
        .in_row_order()
        .of_type(std::move(index));
}

Parameter SparseMatrix::per_row() const {
    return derived_parameter(ParameterRole::layout, "per_row",
                             positions().at_most(std::min(4, most_per_row)),
                             "Entries in each stored row of the sparse matrix, or in each "
                             "column in CSC form, spread up to its end.",
                             1, most_per_row);
}

std::string_view format_of(const ProbeInput& input) {
    return input.has("format") ? std::string_view(input.word("format")) : "csr";
}

SizedInteger entry_count(CallBuilder& call, bool is_narrow) {
    const PlacedOperand& indices = call.operand("columns");
    const u64 entries = indices.shape.extent();
    if (is_narrow && entries > std::numeric_limits<i32>::max()) {
        throw ValueError(formatted("{} do not fit the index type{}", counted(entries, "nonzero"),
                                   call.input.has("index") ? "; use i64" : ""));
    }
    return {static_cast<i64>(entries), call.integer_bytes,
            indices.described.rows.times(indices.described.columns)};
}

Argument sparse_matrix(const SparseMatrix& matrix) {
    std::vector<Parameter> own{
        matrix.per_row(),
        as_role(ParameterRole::layout,
                choice_parameter("index", "i32",
                                 "Type of the sparse matrix's indices. Every size must fit it.",
                                 {"i32", "i64"}))};
    if (matrix.formats.size() > 1) {
        own.insert(own.begin(),
                   as_role(ParameterRole::layout,
                           choice_parameter("format", "csr", "Form of the sparse matrix.",
                                            matrix.formats)));
    }
    return {[=](CallBuilder& call) { pass_sparse_matrix(call, matrix); },
            std::move(own),
            {matrix.values(), matrix.offsets(type_in("index")), matrix.indices(type_in("index"))}};
}

void set_sparse_pointers(CallBuilder& call, const CallArgument& descriptor) {
    call.set_up(formatted("cusparse{}SetPointers", format_in_symbols(call.input)),
                {descriptor, call.operand("row_offsets").address(),
                 call.operand("columns").address(), call.operand("values").address()});
}

Argument dense_matrix(const Operand& matrix) {
    const auto pass = [matrix](CallBuilder& call) {
        const PlacedOperand& placed = call.operand(matrix.name);
        call.pass(call.create(
            formatted("{}_matrix", matrix.name), "cusparseDnMatDescr_t", "cusparseCreateDnMat",
            "cusparseDestroyDnMat",
            {integer_of(matrix.stored_rows(call.input), call.input),
             integer_of(matrix.stored_columns(call.input), call.input),
             integer_of(matrix.stride, call.input), placed.address(), data_type_of(placed.type),
             matrix.is_in_row_order(call.input) ? Constant{"CUSPARSE_ORDER_ROW", 2}
                                                : Constant{"CUSPARSE_ORDER_COL", 1}}));
    };
    return {pass, {}, {matrix}};
}

Argument dense_vector(const Operand& vector) {
    const auto pass = [vector](CallBuilder& call) {
        const PlacedOperand& placed = call.operand(vector.name);
        call.pass(call.create(
            formatted("{}_vector", vector.name), "cusparseDnVecDescr_t", "cusparseCreateDnVec",
            "cusparseDestroyDnVec",
            {integer_of(vector.rows, call.input), placed.address(), data_type_of(placed.type)}));
    };
    return {pass, {}, {vector}};
}

Argument queried_workspace(std::string_view suffix) {
    return {[=](CallBuilder& call) {
        call.pass(workspace_by(formatted("{}{}", call.symbol, suffix), call));
    }};
}

Argument analysis(bool is_passed) {
    return {[=](CallBuilder& call) {
        const std::string stem = call.symbol.substr(0, call.symbol.rfind('_'));
        const SlotValue workspace = workspace_by(stem + "_bufferSize", call);
        CallArguments passed = call.arguments;
        passed.emplace_back(workspace);
        call.set_up(stem + "_analysis", std::move(passed));
        if (is_passed) {
            call.pass(workspace);
        }
    }};
}

} // namespace culimit::routines
