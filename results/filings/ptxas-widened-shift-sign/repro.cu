// ptxas: cvt.s64.u32 sign-extends before a constant left shift
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   The PTX ISA gives each instruction one result for any operands.
//   cvt extends by the source's type and keeps the low bits, or with .sat clamps.
//   A shift by more than the width of the type is clamped to the width.
// Workaround: XOR v1 with a zero that the compiler cannot see, such as a kernel parameter, or compile with -Xptxas=-O0.
#include <cstdio>
#include <cstring>

extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    asm volatile("{\n"
        ".reg .b64 data; cvta.to.global.u64 data, %0;\n"
        ".reg .b32 v0; ld.global.b32 v0, [data + 0];\n"
        ".reg .b64 v1; cvt.s64.u32 v1, v0;\n"
        ".reg .b64 v2; shl.b64 v2, v1, 1;\n"
        "st.global.b64 [data + 1024], v2;\n"
        "}" :: "l"(data), "r"(one) : "memory");
}

int main() {
    static unsigned long long rows[2][128];
    for (auto& v0 : rows[0]) v0 = -1;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[1][0];
    const bool is_right = (got & 0xffffffffffffffff) == 0x1fffffffe;
    printf("expected 0x1fffffffe, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
