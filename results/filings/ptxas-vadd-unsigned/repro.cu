// ptxas: vadd.u32.u32.u32.sat wraps
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   A result with .sat is the exact value, clamped to the range of its type.
// Workaround: compute min(a, ~b) + b instead.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b32 v0; ld.global.b32 v0, [data + 0];\n"
        ".reg .b32 v1; ld.global.b32 v1, [data + 1024];\n"
        ".reg .b32 v2; vadd.u32.u32.u32.sat v2, v0, v1;\n"
        "st.global.b32 [data + 2048], v2;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[3][128];
    for (auto& v0 : rows[0]) v0 = 0xffffffff;
    for (auto& v1 : rows[1]) v1 = 1;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[2][0];
    const bool is_right = (got & 0xffffffff) == 0xffffffff;
    printf("expected 0xffffffff, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
