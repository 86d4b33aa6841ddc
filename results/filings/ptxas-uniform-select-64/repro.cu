// ptxas: choosing between two 64-bit parameters by their low halves leaves the high half unwritten
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
//   A conversion to a signed type keeps the low bits (C++20, and nvcc before it).
// Workaround: XOR v3 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one, unsigned long long p0, long long p1) {
    char* data = all + 8 * threadIdx.x;
    unsigned long long v0 = p0;
    long long v1 = p1;
    int v2 = v1;
    int v3 = (long long)v0;
    bool v4 = (unsigned)v2 < (unsigned)v3;
    long long v5 = v4 ? v1 : (long long)v0;
    *(long long*)(data + 0) = v5;
}

int main() {
    static unsigned long long rows[1][128];
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1, 0xfffffffffffffffe, -1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[0][0];
    const bool is_right = (got & 0xffffffffffffffff) == 0xfffffffffffffffe;
    printf("expected 0xfffffffffffffffe, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
