// nvvm: a loop with "if (i < first) break" gives the value of its first turn
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
//   Every loop ends within 7 turns, before its second exit is taken.
// Workaround: XOR v2 with a zero that the compiler cannot see, such as a kernel parameter.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    int v0 = *(int*)(data + 0);
    int v1 = v0;
    unsigned v2_fuel = 0xffff;
    for (unsigned v2 = (unsigned)v0, v2_last = (unsigned)v0 + ((unsigned)v0 & 7); v2 != v2_last; ++v2) {
        if (!(v2_fuel >>= one)) break;
        v1 = (int)v2;
        bool v4 = v2 < (unsigned)v0;
        if (v4) break;
    }
    *(int*)(data + 1024) = v1;
}

int main() {
    static unsigned long long rows[2][128];
    for (auto& v0 : rows[0]) v0 = 7;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[1][0];
    const bool is_right = (got & 0xffffffff) == 0xd;
    printf("expected 0xd, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
