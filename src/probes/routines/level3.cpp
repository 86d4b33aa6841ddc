// cuBLAS's routines on a symmetric, Hermitian or triangular matrix and other matrices, and its
// extensions that add, scale and pack matrices.
#include "probes/description/comparison.h"
#include "probes/description/cublas.h"

namespace culimit::routines {
namespace {

Argument sizes_of_result() {
    return in_turn({size("m", "Rows of the result."), size("n", "Columns of the result.")});
}

Operand like_result(std::string_view name, Access access, std::string_view leading) {
    return Operand{name, access}.matrix("m", "n").leading(leading);
}

Operand square_on_side() {
    return input("A").matrix(order_on_side(), order_on_side()).leading("lda");
}

Probe symmetric_matrix_product(std::string_view name, std::string_view summary) {
    const bool is_hermitian = name.starts_with('h');
    Operand a = square_on_side();
    return cublas(name, is_hermitian ? complex_types() : blas_types())
        .arguments(side_mode(), fill_mode(), sizes_of_result(), alpha(),
                   is_hermitian ? a.seeded(real_diagonal(full(order_on_side()))) : a,
                   like_result("B", Access::in, "ldb"), beta(),
                   like_result("C", Access::in_out, "ldc"))
        .compared(sums_of(order_on_side()))
        .passes_nan("B")
        .promises(Promise::nan_output, ignores_output)
        .repeats_along(size_off_side())
        .takes(1e-13, {"m", "n", order_on_side()})
        .probe(name, summary);
}

Probe rank_k_update(std::string_view name, std::string_view summary) {
    const bool is_hermitian = name.starts_with('h');
    const bool has_b = !name.ends_with("rk");
    const auto factor = [](std::string_view operand, std::string_view leading) {
        return input(operand).matrix("n", "k").transposed_by("trans").leading(leading);
    };
    Operand c = in_out("C").matrix("n", "n").leading("ldc");
    const TypeRule beta_type = is_hermitian ? real_type : type_in("type");
    return (name.ends_with('x') ? cublas_extension : cublas)(name, is_hermitian ? complex_types()
                                                                                : blas_types())
        .arguments(
            fill_mode(),
            transposition("trans", "Whether the factors are stored transposed.", is_hermitian),
            size("n", "Order of C."), size("k", "Terms in each sum."),
            alpha(has_b ? type_in("type") : beta_type), factor("A", "lda"),
            has_b ? factor("B", "ldb") : in_turn({}), beta(beta_type),
            is_hermitian ? c.seeded(real_diagonal(full("n"))) : c)
        .compared(sums_of(name.ends_with("2k") ? Quantity("k").times(2) : "k"))
        .passes_nan("A")
        .promises(Promise::nan_output, ignores_output)
        .repeats_along("n")
        .takes(1e-13, {"n", "n", "k"})
        .probe(name, summary);
}

Routine triangular_matrix(Routine routine) {
    return routine
        .arguments(side_mode(), fill_mode(), operation("trans", "Whether A is transposed."),
                   diagonal_type(), sizes_of_result(), alpha())
        .repeats_along(size_off_side());
}

Routine trsm(Routine routine, Operand a, const Operand& b) {
    return triangular_matrix(std::move(routine))
        .arguments(a.seeded(dominant(full(order_on_side()), order_on_side())), b)
        .require(has_effect(order_on_side()), kNoEffect)
        .compared(within_bound(order_on_side()))
        .takes(2e-6, {order_on_side()});
}

Probe geam() {
    const auto term = [](std::string_view name, std::string_view flag_name,
                         std::string_view leading) {
        return like_result(name, Access::in, leading).transposed_by(flag_name);
    };
    return cublas_extension("geam", blas_types())
        .arguments(operation("transa", "Whether A is stored transposed."),
                   operation("transb", "Whether B is stored transposed."), sizes_of_result(),
                   alpha(), term("A", "transa", "lda"), beta(type_in("type"), "1"),
                   term("B", "transb", "ldb"), like_result("C", Access::out, "ldc"))
        .compared(sums_of(2))
        .passes_nan("A")
        .repeats_along("m")
        .repeats_along("n")
        .probe("geam", "C = alpha op(A) + beta op(B).");
}

Probe dgmm() {
    return cublas_extension("dgmm", blas_types())
        .arguments(side_mode("mode"), sizes_of_result(), like_result("A", Access::in, "lda"),
                   input("x").vector(if_so({"mode", "left"}, "m", "n")).increment("incx"),
                   like_result("C", Access::out, "ldc"))
        .compared(sums_of(1))
        .passes_nan("A")
        .repeats_along("m")
        .repeats_along("n")
        .probe("dgmm", "The product of A and the diagonal matrix x.");
}

Routine repacking(std::string_view name, const Operand& from, const Operand& to) {
    return cublas_32_bit(name)
        .arguments(fill_mode(), order_of_a(), from, to)
        .exact(copied_part(from.name, to.name, triangle));
}

} // namespace

std::vector<Probe> level3() {
    const Operand b = like_result("B", Access::in_out, "ldb");
    return {
        symmetric_matrix_product("symm", "C = alpha A B + beta C, for a symmetric A."),
        symmetric_matrix_product("hemm", "C = alpha A B + beta C, for a Hermitian A."),
        rank_k_update("syrk", "A symmetric update of rank k."),
        rank_k_update("syr2k", "A symmetric update of rank 2k."),
        rank_k_update("syrkx", "One triangle of C = alpha A B' + beta C."),
        rank_k_update("herk", "A Hermitian update of rank k."),
        rank_k_update("her2k", "A Hermitian update of rank 2k."),
        rank_k_update("herkx", "syrkx with B conjugated."),
        triangular_matrix(cublas("trmm", blas_types()))
            .arguments(square_on_side(), like_result("B", Access::in, "ldb"),
                       like_result("C", Access::out, "ldc"))
            .compared(sums_of(order_on_side()))
            .passes_nan("B")
            .takes(1e-12, {"m", "n", order_on_side()})
            .probe("trmm", "C = alpha op(A) B, for a triangular A."),
        trsm(cublas("trsm", blas_types()), square_on_side(), b)
            .probe("trsm", "Solves op(A) X = alpha B, for a triangular A."),
        trsm(cublas_extension("trsmBatched", blas_types()),
             square_on_side().batched_by("batchCount", "strideA").by_pointers(),
             Operand(b).batched_by("batchCount", "strideB").by_pointers())
            .arguments(batch_count())
            .repeats_along("batchCount")
            .probe("trsmBatched", "trsm on arrays of pointers."),
        geam(),
        dgmm(),
        repacking("tpttr", packed_triangle(Access::in), output("A").matrix("n", "n").leading("lda"))
            .probe("tpttr", "Unpacks a triangle."),
        repacking("trttp", input("A").matrix("n", "n").leading("lda"), packed_triangle(Access::out))
            .probe("trttp", "Packs a triangle.")};
}

} // namespace culimit::routines
