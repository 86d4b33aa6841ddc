// ptxas: it crashes on a branch that tests lop3
// This crashes the compiler: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   Every loop ends within 7 turns, before its second exit is taken.
// Workaround: XOR v5 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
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
        ".reg .b32 v5; lop3.b32 v5, v0, v1, v2, 69;\n"
        ".reg .pred v6; setp.eq.s32 v6, v5, 0;\n"
        ".reg .b32 v7; mov.b32 v7, v3;\n"
        "@!v6 bra v8_end;\n"
        "    mov.b32 v7, v4;\n"
        "v8_end:\n"
        "st.global.b32 [data + 5120], v7;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[6][128];
    for (auto& v0 : rows[0]) v0 = 0;
    for (auto& v1 : rows[1]) v1 = 1;
    for (auto& v2 : rows[2]) v2 = 0;
    for (auto& v3 : rows[3]) v3 = 0;
    for (auto& v4 : rows[4]) v4 = 1;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[5][0];
    const bool is_right = (got & 0xffffffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
