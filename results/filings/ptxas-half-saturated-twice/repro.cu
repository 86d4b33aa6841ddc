// ptxas: an f16 that is saturated twice converts in the wrong rounding mode
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   Each floating-point operation is rounded once, as IEEE 754 says. The bits of a NaN are not compared.
// Workaround: compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b16 v0; ld.global.b16 v0, [data + 0];\n"
        ".reg .b16 v1; cvt.sat.f16.f16 v1, v0;\n"
        ".reg .b16 v2; cvt.sat.f16.f16 v2, v1;\n"
        ".reg .b16 v3; cvt.rzi.u16.f16 v3, v2;\n"
        "st.global.b16 [data + 1024], v3;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[2][128];
    for (auto& v0 : rows[0]) v0 = 0x3801;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[1][0];
    const bool is_right = (got & 0xffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
