#include "model/data/product.h"
#include "probes/blas_parameters.h"

namespace culimit {
namespace {

constexpr i64 kMostPerRow = 64;

Plan plan_spmm(const ProbeInput& input) {
    const u64 m = input.size("m");
    const u64 n = input.size("n");
    const u64 k = input.size("k");
    const u64 per_row = input.size("per_row");
    const u64 entries = checked_multiply(m, per_row);
    const auto type = input.choice<ElementType>("type");
    const auto index_type = input.choice<ElementType>("index");
    const bool row_major = input.word("order") == "row";
    if (per_row > k) {
        throw ValueError("'per_row' cannot be more than 'k'");
    }
    // cuSPARSE holds the dense matrices' sizes in the sparse one's index type too.
    if (index_type == ElementType::int32) {
        require_32_bits(input, {"m", "n", "k", "ldb", "ldc"}, "the index type; use i64");
        if (entries > traits_of(index_type).largest_whole) {
            throw ValueError(
                formatted("{} do not fit the index type; use i64", counted(entries, "nonzero")));
        }
    }
    // Made for twice the most terms, so that any pairing of ranks is exact and none is absent.
    Product product = exact_product({m, n, 2 * kMostPerRow, type, type, 1, 0, input.salt});
    Content& out = product.out;
    out.formula = Formula::sparse_product;
    out.ranks = {};
    out.per_row = per_row;
    out.band = divider(k / per_row);
    out.first_band = k % per_row;
    Content columns = content_of(Formula::sparse_columns, index_type, input.salt_for("columns"));
    columns.band = out.band;
    columns.first_band = out.first_band;
    Content offsets = content_of(Formula::ramp, index_type, input.salt_for("offsets"));
    offsets.alpha = input.number("per_row");

    Plan plan;
    const Shape by_entry = matrices(m, per_row, per_row, true);
    const BufferId a = plan.add_operand("values", type, by_entry, product.left);
    const BufferId b =
        plan.add_operand("B", type, matrices_by(input, "ldb", n, k, !row_major), product.right);
    const BufferId c = plan.add_result("C", type, matrices_by(input, "ldc", m, n, row_major), out);
    plan.test_call(
        Spmm{{input.number("m"),
              input.number("n"),
              input.number("k"),
              1,
              type,
              type,
              false,
              false,
              row_major,
              {a, 0},
              {b, input.number("ldb")},
              {c, input.number("ldc")},
              1,
              0},
             static_cast<i64>(entries),
             index_type,
             plan.add_operand("row_offsets", index_type, column_vector(m + 1, 1), offsets),
             plan.add_operand("columns", index_type, by_entry, columns)});
    plan.terms_covered = per_row;
    return plan;
}

} // namespace

Probe spmm_probe() {
    return {
        "spmm",
        "C = A B for a sparse A in CSR form by cusparseSpMM, with every element checked exactly.",
        {number_parameter("m", "", "Rows of A and C."),
         number_parameter("n", "", "Columns of B and C."),
         number_parameter("k", "", "Columns of A."), real_type_parameter(),
         number_parameter("per_row", "min(k, 4)",
                          "Entries in each row of A, spread up to its last column.", 1,
                          kMostPerRow),
         choice_parameter("index", "i32",
                          "Type of A's row offsets and columns. Every size must fit it.",
                          {"i32", "i64"}),
         choice_parameter("order", "col", "Storage order of B and C.", {"col", "row"}),
         number_parameter("ldb", "if(order == 'row', n, k)", "Leading dimension of B."),
         number_parameter("ldc", "if(order == 'row', n, m)", "Leading dimension of C.")},
        plan_spmm,
        {"cusparse"},
        "content"};
}

} // namespace culimit
