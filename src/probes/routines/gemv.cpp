// cuBLAS's products of a general matrix and a vector.
#include "probes/description/cublas.h"

namespace culimit::routines {
namespace {

Argument gemv_shape() {
    return in_turn({operation("trans", "Whether A is transposed, so that sums run over its rows."),
                    size("m", "Rows of A."), size("n", "Columns of A.")});
}

struct GemvOperands {
    Operand a = input("A").matrix("m", "n").leading("lda");
    Operand x = input("x").vector(if_so("trans", "m", "n")).increment("incx");
    Operand y = in_out("y").vector(if_so("trans", "n", "m")).increment("incy");
};

ExactCheck gemv_product() {
    return product("alpha", transposed("A", "trans"), "x", "beta", "y");
}

bool has_narrow_input(const ProbeInput& in) {
    return size_of(in.choice<ElementType>("type")) == 2;
}

ElementType gemv_scale_type(const ProbeInput& in) {
    return sum_type_of(in.choice<ElementType>("type"));
}

// Such as the HSS of cublasHSSgemvBatched.
std::string gemv_letters(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    const char own = type == ElementType::bf16 ? 'T' : type_letter(type);
    return has_narrow_input(in) ? std::string{own, 'S', in.flag("wide_y") ? 'S' : own}
                                : std::string{own};
}

Routine batched_gemv(std::string_view name, bool by_pointers) {
    const auto batched = [&](Operand operand, std::string_view stride) {
        operand.batched_by("batchCount", stride);
        return by_pointers ? Argument(operand.by_pointers())
                           : in_turn({operand, batch_stride_of(operand)});
    };
    GemvOperands of;
    of.y.of_type([](const ProbeInput& in) {
        return in.flag("wide_y") ? gemv_scale_type(in) : in.choice<ElementType>("type");
    });
    return cublas_extension(name, {"f32", "f64", "c32", "c64", "f16", "bf16"})
        .named(
            [=](const ProbeInput& in) {
                return formatted("cublas{}{}{}", gemv_letters(in), name,
                                 is_64_bit(in) ? "_64" : "");
            },
            fixed_text(formatted("cublas<t>{}()", name)))
        .parameters({as_role(
            ParameterRole::type,
            flag_parameter("wide_y", "false", "Whether y is f32 where A and x have 16 bits."))})
        .arguments(gemv_shape(), alpha(gemv_scale_type), batched(of.a, "strideA"),
                   batched(of.x, "stridex"), beta(gemv_scale_type), batched(of.y, "stridey"),
                   batch_count())
        .with_aligned_pointers()
        .takes(5e-8, {of.x.rows})
        .multiplies(gemv_product(), [](const ProbeInput& in) {
            return has_narrow_input(in) && !in.flag("wide_y");
        });
}

} // namespace

std::vector<Probe> gemv() {
    const GemvOperands of;
    const Quantity band = Quantity("kl").plus("ku").plus(1);
    return {cublas("gemv", blas_types())
                .arguments(gemv_shape(), alpha(), of.a, of.x, beta(), of.y)
                .multiplies(gemv_product())
                .probe("gemv", "y = alpha op(A) x + beta y."),
            batched_gemv("gemvBatched", true).probe("gemvBatched", "gemv on arrays of pointers."),
            batched_gemv("gemvStridedBatched", false)
                .probe("gemvStridedBatched", "gemv on a strided batch."),
            cublas("gbmv", blas_types())
                .arguments(gemv_shape(), diagonal_count("kl", "Diagonals below the main one.", "m"),
                           diagonal_count("ku", "Diagonals above it.", "n"), alpha(),
                           input("A").matrix(band, "n").leading("lda"), of.x, beta(), of.y)
                .compared(sums_of(band))
                .promises(Promise::nan_output, ignores_output)
                .probe("gbmv", "gemv with a band matrix.")};
}

} // namespace culimit::routines
