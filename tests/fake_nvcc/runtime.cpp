// The part of the CUDA runtime that reproducers call, over the fake driver.
#include <cuda.h>

#include <cstddef>

namespace {

CUdeviceptr address_of(const void* pointer) {
    return reinterpret_cast<CUdeviceptr>(pointer);
}

} // namespace

extern "C" {

int cudaFree(void* /*none*/) {
    return 0;
}
int cudaFuncSetAttribute() {
    return 0;
}
int cudaMemPrefetchAsync() {
    return 0;
}
int cudaDeviceSynchronize() {
    return cuCtxSynchronize();
}
int cudaDriverGetVersion(int* version) {
    return cuDriverGetVersion(version);
}

// The name comes first. CUDA 12 renames the call.
int cudaGetDeviceProperties(char* name, int device) {
    return cuDeviceGetName(name, 256, device);
}
int cudaGetDeviceProperties_v2(char* name, int device) {
    return cudaGetDeviceProperties(name, device);
}

int cudaMalloc(CUdeviceptr* start, std::size_t bytes) {
    return cuMemAlloc(start, bytes);
}
int cudaMallocManaged(CUdeviceptr* start, std::size_t bytes, unsigned flags) {
    return cuMemAllocManaged(start, bytes, flags);
}
int cudaHostAlloc(void** start, std::size_t bytes, unsigned flags) {
    return cuMemHostAlloc(start, bytes, flags);
}

int cudaMemcpy(void* to, const void* from, std::size_t bytes) {
    return cuMemcpy(address_of(to), address_of(from), bytes);
}
int cudaMemset(void* to, int value, std::size_t bytes) {
    return cuMemsetD8(address_of(to), static_cast<unsigned char>(value), bytes);
}

} // extern "C"
