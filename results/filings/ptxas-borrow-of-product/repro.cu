// ptxas: subtracting 0 from __umulhi borrows
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
// Workaround: XOR v3 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    unsigned v0 = *(unsigned*)(data + 0);
    int v1 = *(int*)(data + 1024);
    unsigned v2 = *(unsigned*)(data + 2048);
    unsigned v3 = __umulhi(v0, (unsigned)v1);
    unsigned v4 = max(min((long long)v3 - v2, 4294967295ll), 0ll);
    *(unsigned*)(data + 3072) = v4;
}

int main() {
    static unsigned long long rows[4][128];
    for (auto& v0 : rows[0]) v0 = 2;
    for (auto& v1 : rows[1]) v1 = -1;
    for (auto& v2 : rows[2]) v2 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[3][0];
    const bool is_right = (got & 0xffffffff) == 0x1;
    printf("expected 0x1, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
