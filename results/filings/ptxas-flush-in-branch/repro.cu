// ptxas: setp.ftz does not flush a subnormal inside a branch
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   Each floating-point operation is rounded once, as IEEE 754 says. The bits of a NaN are not compared.
//   Every loop ends within 7 turns, before its second exit is taken.
// Workaround: compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b32 v0; ld.global.b32 v0, [data + 0];\n"
        ".reg .b32 v1; ld.global.b32 v1, [data + 1024];\n"
        ".reg .b32 v2; add.rn.ftz.f32 v2, v0, v1;\n"
        ".reg .b32 v3; abs.ftz.f32 v3, v2;\n"
        ".reg .pred v4; setp.lt.f32 v4, v3, v0;\n"
        ".reg .b32 v5; min.ftz.f32 v5, v0, 0f00000000;\n"
        ".reg .b32 v6; ld.global.b32 v6, [data + 2048];\n"
        ".reg .b32 v7; mov.b32 v7, v6;\n"
        "@!v4 bra v8_end;\n"
        "    .reg .b32 v9; add.rn.ftz.f32 v9, v5, 0f00000000;\n"
        "    .reg .pred v10; setp.lt.ftz.f32 v10, v9, 0f3f800000;\n"
        "    .reg .b32 v11; ld.global.b32 v11, [data + 3072];\n"
        "    @v10 mov.b32 v7, v11;\n"
        "v8_end:\n"
        ".reg .b32 v14; ld.global.b32 v14, [data + 4096];\n"
        ".reg .b32 v15; ld.global.b32 v15, [data + 5120];\n"
        ".reg .b32 v16; add.rn.ftz.f32 v16, v14, 0f4f000000;\n"
        ".reg .pred v17; setp.lt.ftz.f32 v17, v15, v0;\n"
        ".reg .b32 v18; neg.ftz.f32 v18, v16;\n"
        ".reg .b32 v19; mov.b32 v19, v7;\n"
        ".reg .pred v20; setp.neu.f32 v20, v18, v14;\n"
        "@!v20 bra v21_end;\n"
        "    .reg .b32 v22; ld.global.b32 v22, [data + 6144];\n"
        "    @v17 mov.b32 v19, v22;\n"
        "v21_end:\n"
        "st.global.b32 [data + 7168], v19;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[8][128];
    for (auto& v0 : rows[0]) v0 = 0x0;
    for (auto& v1 : rows[1]) v1 = 0x0;
    for (auto& v6 : rows[2]) v6 = 0;
    for (auto& v11 : rows[3]) v11 = 0;
    for (auto& v14 : rows[4]) v14 = 0x0;
    for (auto& v15 : rows[5]) v15 = 0x807fffff;
    for (auto& v22 : rows[6]) v22 = 1;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[7][0];
    const bool is_right = (got & 0xffffffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
