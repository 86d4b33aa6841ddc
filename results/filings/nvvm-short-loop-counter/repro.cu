// nvvm: a loop whose unsigned short counter passes 32767 misses its end
// Build: nvcc -std=c++17 -arch=sm_90 --fmad=false -w repro.cu -o repro
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up.
// The answer is well defined:
//   Each intrinsic and function has the result that the CUDA Math API gives it, for any operands.
//   Every access is aligned and within bounds, and a barrier orders those of two threads.
//   Every loop ends within 7 turns, before its second exit is taken.
// Workaround: compile with nvcc -Xcicc=-O1.
#include <cstdio>
#include <cstring>

template <class T> __device__ T get(const char* at) { T value; memcpy(&value, __builtin_assume_aligned(at, sizeof value), sizeof value); return value; }
template <class T> __device__ void put(char* at, T value) { memcpy(__builtin_assume_aligned(at, sizeof value), &value, sizeof value); }
extern "C" __global__ void program_0(char* all, unsigned one) {
    char* data = all + 8 * threadIdx.x;
    alignas(16) char own_local[32] = {};
    unsigned v0 = *(unsigned*)(data + 0);
    unsigned v1 = *(unsigned*)(data + 1024);
    short v2 = *(short*)(data + 2048);
    int v3 = *(int*)(data + 3072);
    short v4 = *(short*)(data + 4096);
    int v5 = get<unsigned char>(own_local + 1 * (v0 & (32 * one - 1)));
    short v6 = v4;
    unsigned v7_fuel = 0xffff;
    for (unsigned short v7 = (unsigned short)32767, v7_last = (unsigned short)32767 + ((unsigned short)v2 & 7); v7 != v7_last; ++v7) {
        if (!(v7_fuel >>= one)) break;
        put<unsigned short>(own_local + 2 * ((unsigned)v3 & (16 * one - 1)), (int)v1);
        bool v9 = v5 < (int)v0;
        if (v9) break;
        v6 = (short)v7;
    }
    *(short*)(data + 5120) = v6;
}

int main() {
    static unsigned long long rows[6][128];
    for (auto& v0 : rows[0]) v0 = 0;
    for (auto& v1 : rows[1]) v1 = 0;
    for (auto& v2 : rows[2]) v2 = 2;
    for (auto& v3 : rows[3]) v3 = 0;
    for (auto& v4 : rows[4]) v4 = 0;
    char* all;
    if (cudaMalloc(&all, sizeof rows) || cudaMemcpy(all, rows, sizeof rows, cudaMemcpyHostToDevice)) return 2;
    program_0<<<1, 128>>>(all, 1);
    if (cudaGetLastError() || cudaMemcpy(rows, all, sizeof rows, cudaMemcpyDeviceToHost)) return 2;
    const unsigned long long got = rows[5][0];
    const bool is_right = (got & 0xffff) == 0x8000;
    printf("expected 0x8000, got 0x%llx: %s\n", got, is_right ? "all right" : "WRONG");
    return !is_right;
}
