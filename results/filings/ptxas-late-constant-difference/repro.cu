// ptxas: max(c - a, b) becomes max(a - c, b) when c is a shuffled constant
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
//   All lanes of the warp take part in each of its operations.
//   Arithmetic that could overflow is done on unsigned types, which wrap.
//   A conversion to a signed type keeps the low bits (C++20, and nvcc before it).
// Workaround: XOR v3 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    unsigned v0 = *(unsigned*)(data + 0);
    int v1 = *(int*)(data + 1024);
    unsigned v2 = __shfl_xor_sync(~0u, 0xc21ca8b4u, v0 & 31);
    int v3 = v2 - (unsigned)v1;
    int v4 = max(v3, (int)v0);
    *(int*)(data + 2048) = v4;
}

int main() {
    static unsigned long long rows[3][128];
    for (auto& v0 : rows[0]) v0 = 0;
    for (auto& v1 : rows[1]) v1 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[2][0];
    const bool is_right = (got & 0xffffffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
