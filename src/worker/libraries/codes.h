// The numbers and names by which NVIDIA's libraries know types and operations.
#pragma once

#include "model/data/element_type.h"

namespace culimit {

// cudaDataType, from library_types.h.
inline int data_type_code(ElementType type) {
    return std::to_array({8, 3, 22, 20, 12, 10, 26, 24, 2, 14, 0, 1, 4})
        .at(static_cast<std::size_t>(type));
}

// The type of the sums, and of alpha and beta.
inline ElementType compute_type(ElementType out_type) {
    return out_type == ElementType::f64 || out_type == ElementType::int32 ? out_type
                                                                          : ElementType::f32;
}

// cublasComputeType_t, from cublas_api.h.
inline int compute_type_code(ElementType compute) {
    return compute == ElementType::f64 ? 70 : compute == ElementType::int32 ? 72 : 68;
}

// cublasOperation_t and cusparseOperation_t.
inline int operation_code(bool transposed) {
    return transposed ? 1 : 0;
}

// The S of cublasSgemm.
inline char type_letter(ElementType type) {
    return type == ElementType::f16 ? 'H' : type == ElementType::f64 ? 'D' : 'S';
}

// An alpha or beta, to be passed by address. The machine is little-endian, as every CUDA host is.
inline u64 scale_bits(i64 value, ElementType type) {
    return encode_whole(value, traits_of(type).encoding, size_of(type));
}

inline std::string_view data_type_name(ElementType type) {
    return std::to_array<std::string_view>({"CUDA_R_8U", "CUDA_R_8I", "CUDA_R_16U", "CUDA_R_16I",
                                            "CUDA_R_32U", "CUDA_R_32I", "CUDA_R_64U", "CUDA_R_64I",
                                            "CUDA_R_16F", "CUDA_R_16BF", "CUDA_R_32F", "CUDA_R_64F",
                                            "CUDA_C_32F"})
        .at(static_cast<std::size_t>(type));
}

inline std::string compute_type_name(ElementType compute) {
    return formatted("CUBLAS_COMPUTE_{}",
                     data_type_name(compute).substr(std::string_view("CUDA_R_").size()));
}

inline std::string_view operation_name(bool transposed) {
    return transposed ? "CUBLAS_OP_T" : "CUBLAS_OP_N";
}

// cublas_v2.h gives the plain name to each _v2 symbol.
inline std::string name_in_source(std::string symbol) {
    const std::size_t at = symbol.find("_v2");
    return at != std::string::npos ? symbol.erase(at, 3) : symbol;
}

inline std::string scale_statement(ElementType type, i64 alpha, i64 beta) {
    return formatted("const {0} alpha = {1}{3}, beta = {2}{3};", type_in_source(type), alpha, beta,
                     type == ElementType::f16 ? ".0f" : "");
}

// Gives `use` a conversion of sizes to the integers of the chosen interface, which they fit.
template <class Use> void with_integers(bool wide, Use use) {
    if (wide) {
        use([](i64 size) { return size; });
    } else {
        use([](i64 size) { return static_cast<int>(size); });
    }
}

} // namespace culimit
