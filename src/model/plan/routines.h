// Calls of NVIDIA's libraries, as data. src/libraries/ has a file that runs each.
#pragma once

#include "model/data/element_type.h"

#include <optional>

namespace culimit {

using BufferId = std::size_t;

// A buffer with its leading dimension or increment, and the distance between a batch's matrices.
struct Strided {
    BufferId buffer;
    i64 stride;
    i64 batch_stride = 0;
};

struct MatrixProduct {
    i64 m;
    i64 n;
    i64 k;
    i64 batch;
    ElementType type;
    ElementType out_type;
    bool trans_a;
    bool trans_b;
    bool row_major;
    Strided a;
    Strided b;
    Strided c;
    i64 alpha;
    i64 beta;
};

// `wide` chooses cuBLAS's interface with 64-bit integers.
struct Gemm {
    static constexpr std::string_view kLibrary = "cublas";
    MatrixProduct product;
    bool wide;
    // GemmEx, even where a routine is named for the type.
    bool generic;
    // Whether f32 operands may be cut to tf32.
    bool tf32 = false;
};

struct LtMatmul {
    static constexpr std::string_view kLibrary = "cublasLt";
    MatrixProduct product;
    u64 workspace;
};

struct Gemv {
    static constexpr std::string_view kLibrary = "cublas";
    bool wide;
    ElementType type;
    bool trans;
    i64 m;
    i64 n;
    Strided a;
    Strided x;
    Strided y;
    i64 alpha;
    i64 beta;
};

enum class VectorRoutine { axpy, scal, copy, dot, iamax };

constexpr auto names_of(VectorRoutine /*tag*/) {
    return std::to_array<std::string_view>({"axpy", "scal", "copy", "dot", "iamax"});
}

struct Level1 {
    static constexpr std::string_view kLibrary = "cublas";
    VectorRoutine routine;
    bool wide;
    ElementType type;
    i64 n;
    i64 alpha;
    Strided x{};
    Strided y{};
    BufferId result = 0;
};

struct Spmm {
    static constexpr std::string_view kLibrary = "cusparse";
    // Of `a`, only the buffer counts: it holds the entries of a CSR matrix.
    MatrixProduct product;
    i64 entries;
    ElementType index_type;
    BufferId row_offsets;
    BufferId columns;
};

// Forward, complex to complex, out of place.
struct Fft {
    static constexpr std::string_view kLibrary = "cufft";
    ElementType type;
    i64 n;
    i64 batch;
    BufferId in;
    BufferId out;
};

using Routine = std::variant<Gemm, LtMatmul, Gemv, Level1, Spmm, Fft>;

struct LibraryCall {
    Routine routine;

    std::string_view library() const {
        return std::visit([](const auto& held) { return held.kLibrary; }, routine);
    }
};

} // namespace culimit
