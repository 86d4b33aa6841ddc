// The part of cuBLAS that culimit calls, in both interfaces.
#include "forwarding.h"

#include <array>
#include <cmath>

using namespace fake;

namespace {

constexpr int kInvalidValue = 7;
thread_local int pointer_mode = 0;

Type scale_type(int compute) {
    return compute / 2 == 35 ? f64 : compute / 2 == 36 ? i32 : compute == 64 ? f16 : f32;
}

Matrix as_row(Matrix column) {
    return {column.data, column.type, 0, column.row_step};
}

const std::array kOne{1.0, 0.0};
const Matrix kUnit{kOne.data(), c64, 0, 0};

template <class Int> int iamax(Type type, Int n, const void* x, Int increment, Int* result) {
    if (launch("blas::iamax<" + std::to_string(type) + ">", 1024)) {
        return 0;
    }
    const auto magnitude = [&](long at) {
        return std::abs(load(x, type, at * increment)) +
               (is_complex(type) ? std::abs(load(x, type, at * increment, 1)) : 0);
    };
    Int best = 0;
    for (Int at = 1, end = asked_to("drop_term") ? n - 1 : n; at < end; ++at) {
        best = magnitude(at) > magnitude(best) ? at : best;
    }
    *result = best + 1;
    return pointer_mode == 1 ? 0 : kInvalidValue;
}

} // namespace

#define TYPED_GEMM(plain, batched, type, Int)                                                      \
    int batched(void*, int ta, int tb, Int m, Int n, Int k, const void* alpha, const void* a,      \
                Int lda, long sa, const void* b, Int ldb, long sb, const void* beta, void* c,      \
                Int ldc, long sc, Int batch) {                                                     \
        return multiply({m, n, k, batch}, load(alpha, type, 0),                                    \
                        column_major(a, type, lda, ta, sa), column_major(b, type, ldb, tb, sb),    \
                        load(beta, type, 0), column_major(c, type, ldc, 0, sc));                   \
    }                                                                                              \
    int plain(void* handle, int ta, int tb, Int m, Int n, Int k, const void* alpha, const void* a, \
              Int lda, const void* b, Int ldb, const void* beta, void* c, Int ldc) {               \
        return batched(handle, ta, tb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);  \
    }

#define GEMM_EX(suffix, Int)                                                                       \
    int cublasGemmStridedBatchedEx##suffix(                                                        \
        void*, int ta, int tb, Int m, Int n, Int k, const void* alpha, const void* a, Type at,     \
        Int lda, long sa, const void* b, Type bt, Int ldb, long sb, const void* beta, void* c,     \
        Type ct, Int ldc, long sc, Int batch, int compute, int) {                                  \
        return multiply({m, n, k, batch}, load(alpha, scale_type(compute), 0),                     \
                        column_major(a, at, lda, ta, sa), column_major(b, bt, ldb, tb, sb),        \
                        load(beta, scale_type(compute), 0), column_major(c, ct, ldc, 0, sc));      \
    }                                                                                              \
    int cublasGemmEx##suffix(void* handle, int ta, int tb, Int m, Int n, Int k, const void* alpha, \
                             const void* a, Type at, Int lda, const void* b, Type bt, Int ldb,     \
                             const void* beta, void* c, Type ct, Int ldc, int compute,             \
                             int algorithm) {                                                      \
        return cublasGemmStridedBatchedEx##suffix(handle, ta, tb, m, n, k, alpha, a, at, lda, 0,   \
                                                  b, bt, ldb, 0, beta, c, ct, ldc, 0, 1, compute,  \
                                                  algorithm);                                      \
    }

#define VECTOR_ROUTINES(letter, small, dot, type, suffix, Int)                                     \
    int cublas##letter##gemv_v2##suffix(void*, int trans, Int m, Int n, const void* alpha,         \
                                        const void* a, Int lda, const void* x, Int incx,           \
                                        const void* beta, void* y, Int incy) {                     \
        const Sizes sizes{trans != 0 ? n : m, 1, trans != 0 ? m : n};                              \
        return multiply(sizes, load(alpha, type, 0), column_major(a, type, lda, trans),            \
                        vector(x, type, sizes.k, incx), load(beta, type, 0),                       \
                        vector(y, type, sizes.m, incy));                                           \
    }                                                                                              \
    int cublas##letter##axpy_v2##suffix(void*, Int n, const void* alpha, const void* x, Int incx,  \
                                        void* y, Int incy) {                                       \
        return pointer_mode != 0                                                                   \
                   ? kInvalidValue                                                                 \
                   : multiply({n, 1, 1}, load(alpha, type, 0), vector(x, type, n, incx), kUnit, 1, \
                              vector(y, type, n, incy));                                           \
    }                                                                                              \
    int cublas##letter##copy_v2##suffix(void*, Int n, const void* x, Int incx, void* y,            \
                                        Int incy) {                                                \
        return multiply({n, 1, 1}, 1, vector(x, type, n, incx), kUnit, 0,                          \
                        vector(y, type, n, incy));                                                 \
    }                                                                                              \
    int cublas##letter##scal_v2##suffix(void*, Int n, const void* alpha, void* x, Int incx) {      \
        return multiply({n, 1, 1}, load(alpha, type, 0), vector(x, type, n, incx), kUnit, 0,       \
                        vector(x, type, n, incx));                                                 \
    }                                                                                              \
    int cublas##letter##dot##_v2##suffix(void*, Int n, const void* x, Int incx, const void* y,     \
                                         Int incy, void* result) {                                 \
        return multiply({1, 1, n}, 1, as_row(vector(x, type, n, incx)), vector(y, type, n, incy),  \
                        0, vector(result, type, 1, 1));                                            \
    }                                                                                              \
    int cublasI##small##amax_v2##suffix(void*, Int n, const void* x, Int incx, Int* result) {      \
        return iamax(type, n, x, incx, result);                                                    \
    }

#define INTERFACE(suffix, Int)                                                      \
    TYPED_GEMM(cublasHgemm##suffix, cublasHgemmStridedBatched##suffix, f16, Int)    \
    TYPED_GEMM(cublasSgemm_v2##suffix, cublasSgemmStridedBatched##suffix, f32, Int) \
    TYPED_GEMM(cublasDgemm_v2##suffix, cublasDgemmStridedBatched##suffix, f64, Int) \
    GEMM_EX(suffix, Int)                                                            \
    TYPED_GEMM(cublasCgemm_v2##suffix, cublasCgemmStridedBatched##suffix, c32, Int) \
    TYPED_GEMM(cublasZgemm_v2##suffix, cublasZgemmStridedBatched##suffix, c64, Int) \
    VECTOR_ROUTINES(C, c, dotu, c32, suffix, Int)                                   \
    VECTOR_ROUTINES(Z, z, dotu, c64, suffix, Int)                                   \
    VECTOR_ROUTINES(S, s, dot, f32, suffix, Int)                                    \
    VECTOR_ROUTINES(D, d, dot, f64, suffix, Int)

extern "C" {

INTERFACE(, int)
INTERFACE(_64, long)

int cublasSetWorkspace_v2(void* /*handle*/, void* /*workspace*/, std::size_t /*bytes*/) {
    return 0;
}

int cublasSetMathMode() {
    return 0;
}

int cublasSetPointerMode_v2(void* /*handle*/, int mode) {
    pointer_mode = mode;
    return 0;
}

} // extern "C"
