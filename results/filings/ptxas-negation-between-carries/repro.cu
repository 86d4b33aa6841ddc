// ptxas: addc of a negated subc is off by 2
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   Integer instructions without .sat wrap at the width of their type.
//   Each carry is read by the instruction after the one that sets it.
// Workaround: XOR v7 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b32 v0; ld.global.b32 v0, [data + 0];\n"
        ".reg .b32 v1; ld.global.b32 v1, [data + 1024];\n"
        ".reg .b32 v2; ld.global.b32 v2, [data + 2048];\n"
        ".reg .b32 v3; ld.global.b32 v3, [data + 3072];\n"
        ".reg .b32 v4; ld.global.b32 v4, [data + 4096];\n"
        ".reg .b32 v5; ld.global.b32 v5, [data + 5120];\n"
        ".reg .b32 v6; { .reg .b32 l; sub.cc.u32 l, v3, v1; subc.u32 v6, v4, v0; }\n"
        ".reg .b32 v7; neg.s32 v7, v6;\n"
        ".reg .b32 v8; { .reg .b32 l; add.cc.u32 l, v2, v5; addc.u32 v8, v7, v0; }\n"
        "st.global.b32 [data + 6144], v8;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[7][128];
    for (auto& v0 : rows[0]) v0 = 0;
    for (auto& v1 : rows[1]) v1 = 0;
    for (auto& v2 : rows[2]) v2 = 0;
    for (auto& v3 : rows[3]) v3 = 0;
    for (auto& v4 : rows[4]) v4 = 0;
    for (auto& v5 : rows[5]) v5 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[6][0];
    const bool is_right = (got & 0xffffffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
