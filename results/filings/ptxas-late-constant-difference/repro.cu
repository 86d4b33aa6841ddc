// ptxas: max(c - a, b) becomes max(a - c, b) when c is a shuffled constant
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   All lanes of the warp take part in each of its operations.
//   Integer instructions without .sat wrap at the width of their type.
// Workaround: XOR v3 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b32 v0; ld.global.b32 v0, [data + 0];\n"
        ".reg .b32 v1; ld.global.b32 v1, [data + 1024];\n"
        ".reg .b32 v2; { .reg .b32 n; and.b32 n, v0, 31; shfl.sync.bfly.b32 v2, 0xc21ca8b4, n, 31, -1; }\n"
        ".reg .b32 v3; sub.s32 v3, v2, v1;\n"
        ".reg .b32 v4; max.s32 v4, v3, v0;\n"
        "st.global.b32 [data + 2048], v4;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[3][128];
    for (auto& v0 : rows[0]) v0 = 0;
    for (auto& v1 : rows[1]) v1 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[2][0];
    const bool is_right = (got & 0xffffffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
