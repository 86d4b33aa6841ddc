// The numbers and names by which NVIDIA's libraries know types and operations.
#pragma once

#include "plan/element_type.h"

namespace culimit {

// cudaDataType, from library_types.h.
inline int data_type_code(ElementType type) {
    return std::to_array({8, 3, 10, 24, 2, 14, 0, 1, 4}).at(static_cast<std::size_t>(type));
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

// Gives `use` a conversion of sizes to the integers of the chosen interface, which they fit.
template <class Use> void with_integers(bool wide, Use use) {
    if (wide) {
        use([](i64 size) { return size; });
    } else {
        use([](i64 size) { return static_cast<int>(size); });
    }
}

} // namespace culimit
