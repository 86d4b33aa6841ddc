#include "worker/libraries/call.h"
#include "worker/libraries/codes.h"

namespace culimit {
namespace {

constexpr int kDefaultGemmAlgorithm = -1;
// CUBLAS_COMPUTE_32F_FAST_TF32.
constexpr int kComputeTf32 = 77;

// Matrices in row order are their transposes in column order, and (A B)' = B' A'.
MatrixProduct in_column_order(MatrixProduct product) {
    if (product.row_major) {
        std::swap(product.m, product.n);
        std::swap(product.a, product.b);
        std::swap(product.trans_a, product.trans_b);
    }
    return product;
}

bool is_typed(const Gemm& gemm) {
    return !gemm.generic && gemm.product.type == gemm.product.out_type &&
           gemm.product.type != ElementType::bf16;
}

std::string symbol_of(const Gemm& gemm, bool typed) {
    const bool batched = gemm.product.batch > 1;
    const std::string_view width = gemm.wide ? "_64" : "";
    if (!typed) {
        return formatted("cublasGemm{}Ex{}", batched ? "StridedBatched" : "", width);
    }
    const char letter = type_letter(gemm.product.type);
    return formatted("cublas{}gemm{}{}", letter,
                     batched         ? "StridedBatched"
                     : letter == 'H' ? ""
                                     : "_v2",
                     width);
}

} // namespace

Work prepare(const Gemm& gemm, const CallSite& site) {
    const MatrixProduct p = in_column_order(gemm.product);
    const bool typed = is_typed(gemm);
    const ElementType compute = typed ? p.type : compute_type(p.out_type);
    return [&site, p, typed, compute, wide = gemm.wide,
            mode = gemm.tf32 ? kComputeTf32 : compute_type_code(compute),
            symbol = site.under_test(symbol_of(gemm, typed))] {
        const u64 alpha = scale_bits(p.alpha, compute);
        const u64 beta = scale_bits(p.beta, compute);
        void* const a = site.address(p.a.buffer);
        void* const b = site.address(p.b.buffer);
        void* const c = site.address(p.c.buffer);
        const int in = data_type_code(p.type);
        const int out = data_type_code(p.out_type);
        with_integers(wide, [&](auto size) {
            const auto call = [&](auto... rest) {
                site.library.call(symbol, site.library.handle(), operation_code(p.trans_a),
                                  operation_code(p.trans_b), size(p.m), size(p.n), size(p.k),
                                  &alpha, rest...);
            };
            const auto lda = size(p.a.stride);
            const auto ldb = size(p.b.stride);
            const auto ldc = size(p.c.stride);
            if (typed && p.batch == 1) {
                call(a, lda, b, ldb, &beta, c, ldc);
            } else if (typed) {
                call(a, lda, p.a.batch_stride, b, ldb, p.b.batch_stride, &beta, c, ldc,
                     p.c.batch_stride, size(p.batch));
            } else if (p.batch == 1) {
                call(a, in, lda, b, in, ldb, &beta, c, out, ldc, mode, kDefaultGemmAlgorithm);
            } else {
                call(a, in, lda, p.a.batch_stride, b, in, ldb, p.b.batch_stride, &beta, c, out, ldc,
                     p.c.batch_stride, size(p.batch), mode, kDefaultGemmAlgorithm);
            }
        });
    };
}

Statements print(const Gemm& gemm, const BufferNames& names) {
    const MatrixProduct p = in_column_order(gemm.product);
    const bool typed = is_typed(gemm);
    const ElementType compute = typed ? p.type : compute_type(p.out_type);
    const auto matrix = [&](const Strided& strided, ElementType type) {
        return formatted("{}, {}{}{}", names[strided.buffer],
                         typed ? "" : formatted("{}, ", data_type_name(type)), strided.stride,
                         p.batch > 1 ? formatted(", {}", strided.batch_stride) : "");
    };
    return {
        scale_statement(compute, p.alpha, p.beta),
        formatted("TEST({}(handle, {}, {}, {}, {}, {}, &alpha,",
                  name_in_source(symbol_of(gemm, typed)), operation_name(p.trans_a),
                  operation_name(p.trans_b), p.m, p.n, p.k),
        formatted("    {}, {}, &beta, {}{}{}));", matrix(p.a, p.type), matrix(p.b, p.type),
                  matrix(p.c, p.out_type), p.batch > 1 ? formatted(", {}", p.batch) : "",
                  typed ? ""
                        : formatted(",\n        {}, CUBLAS_GEMM_DEFAULT",
                                    compute_type_name(compute) + (gemm.tf32 ? "_FAST_TF32" : "")))};
}

} // namespace culimit
