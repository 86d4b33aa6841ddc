// ptxas: sad.s16 gets a signed byte of a kernel parameter without its sign
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   cvt extends by the source's type and keeps the low bits, or with .sat clamps.
// Workaround: XOR v3 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one, short p0, char, char, char) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b16 v0; ld.global.b16 v0, [data + 0];\n"
        ".reg .b16 v1; ld.global.b16 v1, [data + 1024];\n"
        ".reg .b16 v2; mov.b16 v2, %2;\n"
        ".reg .b16 v3; cvt.s16.s8 v3, v2;\n"
        ".reg .b16 v4; sad.s16 v4, v0, v1, v3;\n"
        "st.global.b16 [data + 2048], v4;\n"
        "}" :: "l"(data), "r"(one), "h"(p0) : "memory");
}

int main() {
    static unsigned long long rows[3][128];
    for (auto& v0 : rows[0]) v0 = 0;
    for (auto& v1 : rows[1]) v1 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1, -2, 90, 90, 90);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[2][0];
    const bool is_right = (got & 0xffff) == 0xfffe;
    printf("expected 0xfffe, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
