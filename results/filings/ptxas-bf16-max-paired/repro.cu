// ptxas: one max.bf16 gets the operand of another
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
        ".reg .b16 v1; ld.global.b16 v1, [data + 1024];\n"
        ".reg .b16 v2; ld.global.b16 v2, [data + 2048];\n"
        ".reg .pred v3; { .reg .b16 t; ld.global.u8 t, [data + 3072]; setp.ne.u16 v3, t, 0; }\n"
        ".reg .b16 v4; ld.global.b16 v4, [data + 4096];\n"
        ".reg .b16 v5; max.bf16 v5, v0, v1;\n"
        ".reg .b16 v6; selp.b16 v6, v4, v1, v3;\n"
        ".reg .b16 v7; max.bf16 v7, v2, v6;\n"
        "st.global.b16 [data + 5120], v5;\n"
        "st.global.b16 [data + 6144], v7;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[7][128];
    for (auto& v0 : rows[0]) v0 = 0x0;
    for (auto& v1 : rows[1]) v1 = 0x0;
    for (auto& v2 : rows[2]) v2 = 0x0;
    for (auto& v3 : rows[3]) v3 = 1;
    for (auto& v4 : rows[4]) v4 = 0x4b80;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[5][0];
    const bool is_right = (got & 0xffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
