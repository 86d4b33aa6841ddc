// cuSPARSE's conversions between the forms of a matrix.
#include "probes/description/exact_sparse.h"

namespace culimit::routines {
namespace {

std::vector<Parameter> sizes_of_sparse() {
    return {size_parameter("m", "Rows of the matrix."),
            size_parameter("n", "Columns of the matrix.")};
}

Routine with_dense_form(Routine routine, const SparseMatrix& matrix) {
    return routine.parameters(sizes_of_sparse())
        .parameters({order_parameter("Storage order of the dense matrix.")})
        .exact(same_as_dense(matrix, "D"));
}

Argument dense_form(Access access) {
    return dense_matrix(Operand{"D", access}.matrix("m", "n").ordered_by("order").leading("ld"));
}

Probe dense_to_sparse() {
    // The entries of a line come in no fixed order, so each line has only one.
    const SparseMatrix matrix{.rows = "m",
                              .columns = "n",
                              .of_structure = Access::out,
                              .of_values = Access::out,
                              .most_per_row = 1};
    const Argument::Pass give_arrays = [](CallBuilder& call) {
        set_sparse_pointers(call, call.arguments.at(2));
    };
    return with_dense_form(cusparse("DenseToSparse", "_convert"), matrix)
        .arguments(dense_form(Access::in), sparse_matrix(matrix),
                   Constant{"CUSPARSE_DENSETOSPARSE_ALG_DEFAULT", 0}, analysis(true), give_arrays)
        .not_captured()
        .probe("DenseToSparse", "Makes a sparse matrix of a dense one.");
}

Argument count_of_entries() {
    return {[](CallBuilder& call) { call.pass(entry_count(call, true)); }};
}

Probe csr_to_csc() {
    const SparseMatrix matrix{"m", "n", {"csr"}};
    const TypeRule index = fixed_type(ElementType::int32);
    const auto by_columns = [](std::string_view name) {
        return output(name).matrix("per_row", "m").in_row_order();
    };
    return cusparse_32_bit("Csr2cscEx2")
        .parameters({type_parameter("type", "f32", "Element type.",
                                    {"f32", "f64", "c32", "c64", "f16", "bf16", "i8"}),
                     matrix.per_row()})
        .arguments(size("m", "Rows of the matrix."), size("n", "Columns of the matrix."),
                   count_of_entries(), matrix.values(), matrix.offsets(index),
                   matrix.indices(index), by_columns("csc_values"),
                   output("csc_offsets").vector(Quantity("n").plus(1)).of_type(index),
                   by_columns("csc_rows").of_type(index), data_type(type_in("type")),
                   Constant{"CUSPARSE_ACTION_NUMERIC", 1}, kIndexBaseZero,
                   Constant{"CUSPARSE_CSR2CSC_ALG1", 1}, queried_workspace())
        .exact(same_by_columns(matrix))
        .probe("Csr2cscEx2", "Converts CSR to CSC.");
}

Probe row_conversion(std::string_view symbol, bool compresses, std::string_view summary) {
    const TypeRule index = fixed_type(ElementType::int32);
    const Operand rows = Operand{"rows", compresses ? Access::in : Access::out}
                             .matrix("m", "per_row")
                             .in_row_order()
                             .of_type(index);
    const Operand offsets = Operand{"row_offsets", compresses ? Access::out : Access::in}
                                .vector(Quantity("m").plus(1))
                                .of_type(index);
    const Quantity entries = Quantity("m").times("per_row");
    const Argument::Pass count = [=](CallBuilder& call) {
        call.pass(integer_of(entries, call.input, 4));
    };
    return cusparse_32_bit(symbol)
        .parameters({as_role(ParameterRole::layout,
                             number_parameter("per_row", "4", "Entries in each row."))})
        .arguments(compresses ? rows : offsets, count, size("m", "Rows of the matrix."),
                   compresses ? offsets : rows, kIndexBaseZero)
        .require(no_more_than(entries, std::numeric_limits<i32>::max()),
                 "the entries do not fit 32-bit integers")
        .exact([](CallBuilder& call) {
            call.operand("rows").hold(Ramp{0, 1});
            call.operand("row_offsets").hold(Ramp{0, call.input.number("per_row")});
        })
        .probe(symbol.substr(1), summary);
}

} // namespace

std::vector<Probe> conversions() {
    const SparseMatrix matrix{"m", "n"};
    return {with_dense_form(cusparse("SparseToDense"), matrix)
                .arguments(sparse_matrix(matrix), dense_form(Access::out),
                           Constant{"CUSPARSE_SPARSETODENSE_ALG_DEFAULT", 0}, queried_workspace())
                .probe("SparseToDense", "Makes a dense matrix of a sparse one."),
            dense_to_sparse(), csr_to_csc(),
            row_conversion("Xcoo2csr", true, "Converts the rows of COO to CSR's offsets."),
            row_conversion("Xcsr2coo", false, "Converts CSR's offsets to the rows of COO.")};
}

} // namespace culimit::routines
