// cuBLAS's routines on a vector and a symmetric, Hermitian or triangular matrix, and its updates of
// rank 1 and 2.
#include "probes/description/cublas.h"

namespace culimit::routines {
namespace {

// How one triangle of a matrix of order n is stored.
struct Storage {
    Operand (*matrix)(Access access);
    DiagonalRule diagonal;
    // n, and any k.
    Argument sizes;
    // Of a row of the triangle.
    Quantity terms;
};

Storage in_full() {
    return {[](Access access) {
                return Operand{"A", access}.matrix("n", "n").leading("lda");
            },
            full("n"), order_of_a(), "n"};
}

Storage as_band() {
    return {[](Access access) {
                return Operand{"A", access}.matrix(Quantity("k").plus(1), "n").leading("lda");
            },
            in_band,
            in_turn({order_of_a(), diagonal_count("k", "Diagonals beside the main one.", "n")}),
            Quantity("k").plus(1)};
}

Storage as_packed() {
    return {packed_triangle, full("n"), order_of_a(), "n"};
}

Operand of_order(std::string_view name, Access access, std::string_view increment) {
    return Operand{name, access}.vector("n").increment(increment);
}

// The names of the Hermitian ones start with h.
bool is_hermitian(std::string_view name) {
    return name.starts_with('h');
}

Operand symmetric(std::string_view name, const Storage& storage, Access access) {
    Operand matrix = storage.matrix(access);
    return is_hermitian(name) ? matrix.seeded(real_diagonal(storage.diagonal)) : matrix;
}

// Only the full symmetric forms have complex types.
std::vector<std::string_view> types_of_symmetric(std::string_view name) {
    return is_hermitian(name)       ? complex_types()
           : name.starts_with("sy") ? blas_types()
                                    : real_types();
}

Routine symmetric_product(std::string_view name, const Storage& storage) {
    return cublas(name, types_of_symmetric(name))
        .arguments(fill_mode(), storage.sizes, alpha(), symmetric(name, storage, Access::in),
                   of_order("x", Access::in, "incx"), beta(), of_order("y", Access::in_out, "incy"))
        .compared(sums_of(storage.terms.times(2).plus(-1)))
        .passes_nan("x")
        .promises(Promise::nan_output, ignores_output);
}

Routine symmetric_update(std::string_view name, const Storage& storage) {
    const bool has_y = name.ends_with('2');
    return cublas(name, types_of_symmetric(name))
        .arguments(fill_mode(), storage.sizes,
                   alpha(is_hermitian(name) && !has_y ? real_type : type_in("type")),
                   of_order("x", Access::in, "incx"),
                   has_y ? of_order("y", Access::in, "incy") : in_turn({}),
                   symmetric(name, storage, Access::in_out))
        .compared(sums_of(2))
        .passes_nan("x")
        .repeats_along("n");
}

Routine triangular(std::string_view name, const Storage& storage) {
    const bool solves = name.ends_with("sv");
    Operand matrix = storage.matrix(Access::in);
    return cublas(name, blas_types())
        .arguments(fill_mode(), operation("trans", "Whether A is transposed."), diagonal_type(),
                   storage.sizes,
                   solves ? matrix.seeded(dominant(storage.diagonal, storage.terms)) : matrix,
                   of_order("x", Access::in_out, "incx"))
        .require(has_effect(storage.terms), kNoEffect)
        .compared(solves ? within_bound(storage.terms) : sums_of(storage.terms))
        .takes(solves ? 2e-6 : 1e-7, {"n"});
}

// One of the three above.
using Describer = Routine (*)(std::string_view name, const Storage& storage);

Probe stored(Describer describe, std::string_view name, const Storage& storage,
             std::string_view summary) {
    return describe(name, storage).probe(name, summary);
}

Probe packed(Describer describe, std::string_view name, std::string_view full_name,
             std::string_view summary) {
    return describe(name, as_packed())
        .compared_with(describe(full_name, in_full()))
        .probe(name, summary);
}

Probe general_update(std::string_view name, std::vector<std::string_view> types,
                     std::string_view summary) {
    return cublas(name, std::move(types))
        .arguments(size("m", "Rows of A."), size("n", "Columns of A."), alpha(),
                   input("x").vector("m").increment("incx"),
                   input("y").vector("n").increment("incy"),
                   in_out("A").matrix("m", "n").leading("lda"))
        .compared(sums_of(2))
        .passes_nan("x")
        .repeats_along("m")
        .repeats_along("n")
        .probe(name, summary);
}

} // namespace

std::vector<Probe> level2() {
    const Storage whole = in_full();
    const Storage band = as_band();
    return {
        stored(symmetric_product, "symv", whole, "y = alpha A x + beta y, for a symmetric A."),
        stored(symmetric_product, "sbmv", band, "symv with a band matrix."),
        packed(symmetric_product, "spmv", "symv", "symv with a packed matrix. cuSPARSE's is SpMV."),
        stored(symmetric_product, "hemv", whole, "y = alpha A x + beta y, for a Hermitian A."),
        stored(symmetric_product, "hbmv", band, "hemv with a band matrix."),
        packed(symmetric_product, "hpmv", "hemv", "hemv with a packed matrix."),
        stored(triangular, "trmv", whole, "x = op(A) x, for a triangular A."),
        stored(triangular, "tbmv", band, "trmv with a band matrix."),
        packed(triangular, "tpmv", "trmv", "trmv with a packed matrix."),
        stored(triangular, "trsv", whole, "Solves op(A) x = b, for a triangular A."),
        stored(triangular, "tbsv", band, "trsv with a band matrix."),
        packed(triangular, "tpsv", "trsv", "trsv with a packed matrix."),
        general_update("ger", real_types(), "A = alpha x y' + A, for real types."),
        general_update("geru", complex_types(), "ger for complex types."),
        general_update("gerc", complex_types(), "geru with y conjugated."),
        stored(symmetric_update, "syr", whole, "A symmetric update of rank 1."),
        stored(symmetric_update, "syr2", whole, "A symmetric update of rank 2."),
        packed(symmetric_update, "spr", "syr", "syr with a packed matrix."),
        packed(symmetric_update, "spr2", "syr2", "syr2 with a packed matrix."),
        stored(symmetric_update, "her", whole, "A Hermitian update of rank 1."),
        stored(symmetric_update, "her2", whole, "A Hermitian update of rank 2."),
        packed(symmetric_update, "hpr", "her", "her with a packed matrix."),
        packed(symmetric_update, "hpr2", "her2", "her2 with a packed matrix.")};
}

} // namespace culimit::routines
