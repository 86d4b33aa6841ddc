// The CUDA driver API, loaded at run time.
#pragma once

#include "support/shared_library.h"
#include "worker/device.h"

#include <cudaTypedefs.h>

// Member, exported name, and the type of that export. A bare name keeps its oldest ABI, so each
// call is pinned to one that every driver since CUDA 11.8 has.
#define CULIMIT_DRIVER_CALLS(X)                                                             \
    X(driver_version, cuDriverGetVersion, PFN_cuDriverGetVersion_v2020)                     \
    X(device_count, cuDeviceGetCount, PFN_cuDeviceGetCount_v2000)                           \
    X(device_get, cuDeviceGet, PFN_cuDeviceGet_v2000)                                       \
    X(device_name, cuDeviceGetName, PFN_cuDeviceGetName_v2000)                              \
    X(device_uuid, cuDeviceGetUuid_v2, PFN_cuDeviceGetUuid_v11040)                          \
    X(device_bus_id, cuDeviceGetPCIBusId, PFN_cuDeviceGetPCIBusId_v4010)                    \
    X(device_memory, cuDeviceTotalMem_v2, PFN_cuDeviceTotalMem_v3020)                       \
    X(device_attribute, cuDeviceGetAttribute, PFN_cuDeviceGetAttribute_v2000)               \
    X(context_retain, cuDevicePrimaryCtxRetain, PFN_cuDevicePrimaryCtxRetain_v7000)         \
    X(context_set, cuCtxSetCurrent, PFN_cuCtxSetCurrent_v4000)                              \
    X(context_create, cuCtxCreate_v2, ContextCreate)                                        \
    X(context_destroy, cuCtxDestroy_v2, PFN_cuCtxDestroy_v4000)                             \
    X(can_access_peer, cuDeviceCanAccessPeer, PFN_cuDeviceCanAccessPeer_v4000)              \
    X(enable_peer_access, cuCtxEnablePeerAccess, PFN_cuCtxEnablePeerAccess_v4000)           \
    X(synchronize, cuCtxSynchronize, PFN_cuCtxSynchronize_v2000)                            \
    X(stream_create, cuStreamCreateWithPriority, PFN_cuStreamCreateWithPriority_v5050)      \
    X(stream_wait, cuStreamSynchronize, PFN_cuStreamSynchronize_v2000)                      \
    X(copy_on_stream, cuMemcpyAsync, PFN_cuMemcpyAsync_v4000)                               \
    X(set_bytes_on_stream, cuMemsetD8Async, PFN_cuMemsetD8Async_v3020)                      \
    X(module_load, cuModuleLoadData, PFN_cuModuleLoadData_v2000)                            \
    X(module_unload, cuModuleUnload, PFN_cuModuleUnload_v2000)                              \
    X(module_function, cuModuleGetFunction, PFN_cuModuleGetFunction_v2000)                  \
    X(function_set, cuFuncSetAttribute, PFN_cuFuncSetAttribute_v9000)                       \
    X(function_get, cuFuncGetAttribute, PFN_cuFuncGetAttribute_v2020)                       \
    X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,                         \
      PFN_cuOccupancyMaxActiveBlocksPerMultiprocessor_v6050)                                \
    X(largest_cluster, cuOccupancyMaxPotentialClusterSize,                                  \
      PFN_cuOccupancyMaxPotentialClusterSize_v11070)                                        \
    X(launch_with, cuLaunchKernelEx, PFN_cuLaunchKernelEx_v11060)                           \
    X(launch, cuLaunchKernel, PFN_cuLaunchKernel_v4000)                                     \
    X(event_create, cuEventCreate, PFN_cuEventCreate_v2000)                                 \
    X(event_record, cuEventRecord, PFN_cuEventRecord_v2000)                                 \
    X(event_elapsed, cuEventElapsedTime, PFN_cuEventElapsedTime_v2000)                      \
    X(memory_info, cuMemGetInfo_v2, PFN_cuMemGetInfo_v3020)                                 \
    X(allocate, cuMemAlloc_v2, PFN_cuMemAlloc_v3020)                                        \
    X(allocate_managed, cuMemAllocManaged, PFN_cuMemAllocManaged_v6000)                     \
    X(allocate_pinned, cuMemHostAlloc, PFN_cuMemHostAlloc_v2020)                            \
    X(free, cuMemFree_v2, PFN_cuMemFree_v3020)                                              \
    X(free_pinned, cuMemFreeHost, PFN_cuMemFreeHost_v2000)                                  \
    X(copy, cuMemcpy, PFN_cuMemcpy_v4000)                                                   \
    X(set_bytes, cuMemsetD8_v2, PFN_cuMemsetD8_v3020)                                       \
    X(set_16, cuMemsetD16_v2, PFN_cuMemsetD16_v3020)                                        \
    X(set_32, cuMemsetD32_v2, PFN_cuMemsetD32_v3020)                                        \
    X(set_rows_8, cuMemsetD2D8_v2, PFN_cuMemsetD2D8_v3020)                                  \
    X(set_rows_16, cuMemsetD2D16_v2, PFN_cuMemsetD2D16_v3020)                               \
    X(set_rows_32, cuMemsetD2D32_v2, PFN_cuMemsetD2D32_v3020)                               \
    X(copy_rows, cuMemcpy2DUnaligned_v2, PFN_cuMemcpy2DUnaligned_v3020)                     \
    X(prefetch, cuMemPrefetchAsync, PFN_cuMemPrefetchAsync_v8000)                           \
    X(granularity, cuMemGetAllocationGranularity, PFN_cuMemGetAllocationGranularity_v10020) \
    X(address_reserve, cuMemAddressReserve, PFN_cuMemAddressReserve_v10020)                 \
    X(address_free, cuMemAddressFree, PFN_cuMemAddressFree_v10020)                          \
    X(memory_create, cuMemCreate, PFN_cuMemCreate_v10020)                                   \
    X(memory_release, cuMemRelease, PFN_cuMemRelease_v10020)                                \
    X(map, cuMemMap, PFN_cuMemMap_v10020)                                                   \
    X(unmap, cuMemUnmap, PFN_cuMemUnmap_v10020)                                             \
    X(set_access, cuMemSetAccess, PFN_cuMemSetAccess_v10020)

namespace culimit {

// The headers of CUDA 13 no longer declare this version, which every driver still exports.
using ContextCreate = CUresult (*)(CUcontext*, unsigned, CUdevice);

std::string cuda_error_name(CUresult code);
[[noreturn]] void throw_cuda_error(CUresult code, std::string_view call);

template <class Function> struct DriverCall;

template <class... Parameters> struct DriverCall<CUresult (*)(Parameters...)> {
    const char* name;
    CUresult (*unchecked)(Parameters...);

    // Throws DeviceError.
    void operator()(Parameters... arguments) const {
        if (const CUresult code = unchecked(arguments...); code != CUDA_SUCCESS) {
            throw_cuda_error(code, name);
        }
    }
};

struct Driver {
    SharedLibrary library;
#define CULIMIT_MEMBER(member, symbol, Type) \
    DriverCall<Type> member{#symbol, library.required<Type>(#symbol)};
    CULIMIT_DRIVER_CALLS(CULIMIT_MEMBER)
#undef CULIMIT_MEMBER
};

// Loads and starts the driver on first use. Throws CannotTest with the cause and what to do.
const Driver& driver();

inline CUdeviceptr device_address(const void* pointer) {
    return reinterpret_cast<CUdeviceptr>(pointer);
}

inline u8* as_pointer(CUdeviceptr address) {
    return reinterpret_cast<u8*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace culimit
