// The stand-in libraries do every product by OpenBLAS, in doubles, and spoil it as FAKE_BLAS says.
#pragma once

#include <string>

namespace fake {

// cudaDataType.
enum Type : int { f32 = 0, f64 = 1, f16 = 2, i8 = 3, i32 = 10, bf16 = 14 };

double load(const void* data, Type type, long index);
void store(void* data, Type type, long index, double value);

struct Matrix {
    const void* data;
    Type type;
    long row_step;
    long column_step;
    long batch_step = 0;
};

inline Matrix column_major(const void* data, Type type, long leading, int transposed = 0,
                           long batch_step = 0) {
    return {data, type, transposed != 0 ? leading : 1, transposed != 0 ? 1 : leading, batch_step};
}

struct Sizes {
    long m;
    long n;
    long k;
    long batch = 1;
};

// c = alpha a b + beta c. Returns a cuBLAS status.
int multiply(Sizes sizes, double alpha, Matrix a, Matrix b, double beta, Matrix c);

bool asked_to(const std::string& effect);

} // namespace fake
