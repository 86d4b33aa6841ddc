// cuSPARSE's generic products and triangular solves.
#include "probes/description/cublas.h"
#include "probes/description/exact_sparse.h"

namespace culimit::routines {
namespace {

struct SparseAlgorithm {
    Constant constant;
    // Whether the manual promises the same bits from run to run, where the lines are op(A)'s rows.
    bool is_repeatable = false;
};

// The parameter is 0 for the default, and otherwise counts those of the matrix's format from 1.
struct SparseAlgorithms {
    std::string_view name;
    std::string_view help;
    Constant usual;
    std::vector<SparseAlgorithm> of_csr;
    std::vector<SparseAlgorithm> of_coo;

    SparseAlgorithm chosen(const ProbeInput& input) const {
        const std::vector<SparseAlgorithm>& own = format_of(input) == "coo" ? of_coo : of_csr;
        const u64 number = input.size(name);
        if (number > own.size()) {
            throw ValueError(formatted("'{}' is {}, and the format {} has {}", name, number,
                                       format_of(input), counted(own.size(), "algorithm")));
        }
        return number == 0 ? SparseAlgorithm{usual} : own[number - 1];
    }
};

ElementType sparse_result_type(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    if (in.flag("wide_result") && size_of(type) > 2) {
        throw ValueError("'wide_result' is for f16, bf16 and i8");
    }
    return in.flag("wide_result")      ? ElementType::f32
           : type == ElementType::int8 ? ElementType::int32
                                       : type;
}

ElementType sparse_sum_type(const ProbeInput& in) {
    return sum_type_of(sparse_result_type(in));
}

// out = alpha op(A) right + beta out. `operands` are its arguments up to the compute type.
Routine sparse_multiply(std::string_view name, const Argument& operands,
                        const SparseAlgorithms& algorithms, ExactCheck check) {
    const Argument algorithm(
        [=](CallBuilder& call) { call.pass(algorithms.chosen(call.input).constant); },
        {as_role(ParameterRole::rank, number_parameter(algorithms.name, "0", algorithms.help, 0,
                                                       std::ssize(algorithms.of_coo)))});
    return cusparse(name, {}, {"f32", "f64", "c32", "c64", "f16", "bf16", "i8"})
        .parameters({as_role(ParameterRole::type,
                             flag_parameter("wide_result", "false",
                                            "Whether f16, bf16 or i8 goes into f32. Otherwise i8 "
                                            "goes into i32. Sums have 32 bits or more."))})
        .arguments(operands, data_type(sparse_sum_type), algorithm, queried_workspace())
        .multiplies(std::move(check),
                    [](const ProbeInput& in) { return size_of(sparse_result_type(in)) == 2; })
        .promises(Promise::same_bits, [=](const ProbeInput& in) {
            return has_floating_type(in) && algorithms.chosen(in).is_repeatable &&
                   !in.flag("trans_a") && lines_are_rows(in);
        });
}

Argument transposes_a() {
    return sparse_operation("trans_a", "Whether A is stored transposed.");
}

Argument transposes_b() {
    return sparse_operation("trans_b", "Whether B is stored transposed.");
}

Operand dense(std::string_view name, Access access, const Quantity& rows, const Quantity& columns,
              std::string_view leading) {
    return Operand{name, access}.matrix(rows, columns).ordered_by("order").leading(leading);
}

// op(A) has m rows, and that many columns.
SparseMatrix stored_as(const char* columns) {
    return {.rows = if_so("trans_a", columns, "m"),
            .columns = if_so("trans_a", "m", columns),
            .most_per_row = kMostPerProductRow};
}

Probe spmm() {
    const SparseMatrix a = stored_as("k");
    const SparseAlgorithms algorithms{
        "csr_algorithm",
        "The format's ALG1 to ALG3, or with coo to ALG4; 0 for the default.",
        {"CUSPARSE_SPMM_ALG_DEFAULT", 0},
        {{{"CUSPARSE_SPMM_CSR_ALG1", 4}},
         {{"CUSPARSE_SPMM_CSR_ALG2", 6}},
         {{"CUSPARSE_SPMM_CSR_ALG3", 12}, true}},
        {{{"CUSPARSE_SPMM_COO_ALG1", 1}},
         {{"CUSPARSE_SPMM_COO_ALG2", 2}, true},
         {{"CUSPARSE_SPMM_COO_ALG3", 3}},
         {{"CUSPARSE_SPMM_COO_ALG4", 5}}}};
    return sparse_multiply(
               "SpMM",
               in_turn(
                   {transposes_a(), transposes_b(), alpha(sparse_sum_type), sparse_matrix(a),
                    dense_matrix(dense("B", Access::in, "k", "n", "ldb").transposed_by("trans_b")),
                    beta(sparse_sum_type),
                    dense_matrix(
                        dense("C", Access::in_out, "m", "n", "ldc").of_type(sparse_result_type))}),
               algorithms, sparse_product(a, "B", "C"))
        .parameters({size_parameter("m", "Rows of op(A) and C."),
                     size_parameter("n", "Columns of op(B) and C."),
                     size_parameter("k", "Columns of op(A)."),
                     order_parameter("Storage order of B and C.")})
        .documented_if([](const ProbeInput& in) {
            return in.number("csr_algorithm") != 3 || format_of(in) == "coo" ||
                   (format_of(in) == "csr" && !in.flag("trans_a"));
        })
        .probe("spmm", "C = alpha op(A) op(B) + beta C, for a sparse A.");
}

Probe spmv() {
    const SparseMatrix a = stored_as("n");
    const SparseAlgorithms algorithms{
        "algorithm",
        "1 or 2 for the format's ALG1 or ALG2; 0 for the default.",
        {"CUSPARSE_SPMV_ALG_DEFAULT", 0},
        {{{"CUSPARSE_SPMV_CSR_ALG1", 2}}, {{"CUSPARSE_SPMV_CSR_ALG2", 3}, true}},
        {{{"CUSPARSE_SPMV_COO_ALG1", 1}}, {{"CUSPARSE_SPMV_COO_ALG2", 4}, true}}};
    return sparse_multiply(
               "SpMV",
               in_turn({transposes_a(), alpha(sparse_sum_type), sparse_matrix(a),
                        dense_vector(input("x").vector("n")), beta(sparse_sum_type),
                        dense_vector(in_out("y").vector("m").of_type(sparse_result_type))}),
               algorithms, sparse_product(a, "x", "y"))
        .parameters(
            {size_parameter("m", "Rows of op(A)."), size_parameter("n", "Columns of op(A).")})
        .probe("SpMV", "y = alpha op(A) x + beta y, for a sparse A. cuBLAS's is spmv.");
}

Probe sddmm() {
    const SparseMatrix c{
        .rows = "m", .columns = "n", .formats = {"csr"}, .of_values = Access::in_out};
    return cusparse("SDDMM")
        .parameters({size_parameter("m", "Rows of C."), size_parameter("n", "Columns of C."),
                     size_parameter("k", "Terms in each sum.")})
        .arguments(transposes_a(), transposes_b(), alpha(),
                   dense_matrix(dense("A", Access::in, "m", "k", "lda").transposed_by("trans_a")),
                   dense_matrix(dense("B", Access::in, "k", "n", "ldb").transposed_by("trans_b")),
                   beta(), sparse_matrix(c), data_type(type_in("type")),
                   Constant{"CUSPARSE_SDDMM_ALG_DEFAULT", 0}, queried_workspace())
        .parameters({order_parameter("Storage order of A and B.")})
        .exact(sparse_structure(c))
        .compared(sums_of("k"))
        .probe("SDDMM", "C = alpha op(A) op(B) + beta C, at the entries of a sparse C.");
}

// The sparse A, of which the solver is told to read one triangle.
Argument sparse_triangle() {
    const auto attribute = [](Argument value, Constant which, std::string_view name,
                              std::string_view type) {
        value.pass = [=, pass = std::move(value.pass)](CallBuilder& call) {
            pass(call);
            const SlotValue held =
                call.slot(std::string(name), type, std::get<Constant>(call.arguments.back()));
            call.arguments.pop_back();
            call.set_up("cusparseSpMatSetAttribute",
                        {call.arguments.back(), which, SlotAddress{held},
                         int64_value(static_cast<i64>(held.bytes))});
        };
        return value;
    };
    return in_turn(
        {sparse_matrix({"m", "m"}),
         attribute(mode("uplo", "The triangle that is read.", "lower",
                        {"CUSPARSE_FILL_MODE_LOWER", 0}, "upper", {"CUSPARSE_FILL_MODE_UPPER", 1}),
                   {"CUSPARSE_SPMAT_FILL_MODE", 0}, "fill_mode", "cusparseFillMode_t"),
         attribute(mode("diag", "With unit, the diagonal is taken to be ones.", "non_unit",
                        {"CUSPARSE_DIAG_TYPE_NON_UNIT", 0}, "unit", {"CUSPARSE_DIAG_TYPE_UNIT", 1}),
                   {"CUSPARSE_SPMAT_DIAG_TYPE", 1}, "diagonal_type", "cusparseDiagType_t")});
}

Routine sparse_solver(std::string_view name, const Argument& operands, Constant algorithm,
                      std::string_view state_type) {
    const Argument::Pass state = [=](CallBuilder& call) {
        call.pass(call.create("solver", state_type, formatted("cusparse{}_createDescr", name),
                              formatted("cusparse{}_destroyDescr", name), {}));
    };
    return cusparse(name, "_solve")
        .parameters({size_parameter("m", "Order of A.")})
        .arguments(operands, data_type(type_in("type")), algorithm, state, analysis(false))
        // cuSPARSE 12.6 answers NOT_SUPPORTED for that form.
        .documented_if(std::not_fn(equals("format", "csc")))
        .not_captured();
}

} // namespace

std::vector<Probe> sparse() {
    return {
        spmm(), spmv(), sddmm(),
        sparse_solver(
            "SpSV",
            in_turn({transposes_a(), alpha(), sparse_triangle(),
                     dense_vector(input("x").vector("m")), dense_vector(output("y").vector("m"))}),
            {"CUSPARSE_SPSV_ALG_DEFAULT", 0}, "cusparseSpSVDescr_t")
            .exact(sparse_solve("x", "y"))
            .probe("SpSV", "Solves op(A) y = alpha x, for a sparse triangular A."),
        sparse_solver(
            "SpSM",
            in_turn({transposes_a(), transposes_b(), alpha(), sparse_triangle(),
                     dense_matrix(dense("B", Access::in, "m", "n", "ldb").transposed_by("trans_b")),
                     dense_matrix(dense("C", Access::out, "m", "n", "ldc"))}),
            {"CUSPARSE_SPSM_ALG_DEFAULT", 0}, "cusparseSpSMDescr_t")
            .parameters({size_parameter("n", "Right-hand sides."),
                         order_parameter("Storage order of B and C.")})
            .exact(sparse_solve("B", "C"))
            .probe("SpSM", "Solves op(A) C = alpha op(B), for a sparse triangular A.")};
}

} // namespace culimit::routines
