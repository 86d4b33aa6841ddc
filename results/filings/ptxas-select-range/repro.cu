// ptxas: a choice between a clamped value and any other is taken to be clamped
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   cvt extends by the source's type and keeps the low bits, or with .sat clamps.
// Workaround: XOR v4 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b32 v0; ld.global.b32 v0, [data + 0];\n"
        ".reg .pred v1; { .reg .b16 t; ld.global.u8 t, [data + 1024]; setp.ne.u16 v1, t, 0; }\n"
        ".reg .b32 v2; ld.global.b32 v2, [data + 2048];\n"
        ".reg .b32 v3; cvt.sat.u8.s32 v3, v2;\n"
        ".reg .b32 v4; selp.b32 v4, v3, v0, v1;\n"
        ".reg .b32 v5; cvt.s32.u16 v5, v4;\n"
        "st.global.b32 [data + 3072], v5;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[4][128];
    for (auto& v0 : rows[0]) v0 = -1;
    for (auto& v1 : rows[1]) v1 = 0;
    for (auto& v2 : rows[2]) v2 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[3][0];
    const bool is_right = (got & 0xffffffff) == 0xffff;
    printf("expected 0xffff, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
