// ptxas: shl.b16 by 65536 does not shift
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   A shift by more than the width of the type is clamped to the width.
// Workaround: write a count of at most 16.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b16 v0; ld.global.b16 v0, [data + 0];\n"
        ".reg .b16 v1; shl.b16 v1, v0, 65536;\n"
        "st.global.b16 [data + 1024], v1;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[2][128];
    for (auto& v0 : rows[0]) v0 = 7;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[1][0];
    const bool is_right = (got & 0xffff) == 0x0;
    printf("expected 0x0, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
