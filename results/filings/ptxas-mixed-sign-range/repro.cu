// ptxas: a signed min of an unsigned max is taken not to be negative
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
//   A conversion to a signed type keeps the low bits (C++20, and nvcc before it).
// Workaround: XOR v2 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    int v0 = *(int*)(data + 0);
    unsigned v1 = max((unsigned)v0, 29u);
    int v2 = min(23, (int)v1);
    int v3 = (unsigned short)v2;
    *(int*)(data + 1024) = v3;
}

int main() {
    static unsigned long long rows[2][128];
    for (auto& v0 : rows[0]) v0 = -1;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[1][0];
    const bool is_right = (got & 0xffffffff) == 0xffff;
    printf("expected 0xffff, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
