// nvvm: x < 0 ? x : 0.0f gives -0 for -0
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
//   Each floating-point operation is rounded once, as IEEE 754 says. The bits of a NaN are not compared.
// Workaround: compile with nvcc -Xcicc=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    float v0 = *(float*)(data + 0);
    bool v1 = v0 < __uint_as_float(0x0);
    float v2 = v1 ? v0 : __uint_as_float(0x0);
    *(float*)(data + 1024) = v2;
}

int main() {
    static unsigned long long rows[2][128];
    for (auto& v0 : rows[0]) v0 = 0x80000000;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[1][0];
    const bool is_right = (got & 0xffffffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
