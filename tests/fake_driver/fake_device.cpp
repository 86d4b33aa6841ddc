// Start-up and device queries.
#include "fake.h"

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

FAKE_CALL(cuInit, unsigned /*flags*/) {
    // A named pipe holds it up until the pipe's writer closes it.
    std::ifstream(culimit::environment_variable("FAKE_INIT_PIPE")).peek();
    fake::wake_gpus();
    const bool lost = std::filesystem::exists(culimit::environment_variable("FAKE_LOST_MARK"));
    return lost ? CUDA_ERROR_UNKNOWN
                : static_cast<CUresult>(
                      fake::setting("FAKE_INIT_ERROR", fake::Gpu{0}.whole("start_error")));
}

FAKE_CALL(cuGetErrorName, CUresult code, const char** name) {
    static const std::map<int, const char*> names{{1, "CUDA_ERROR_INVALID_VALUE"},
                                                  {2, "CUDA_ERROR_OUT_OF_MEMORY"},
                                                  {209, "CUDA_ERROR_NO_BINARY_FOR_GPU"},
                                                  {700, "CUDA_ERROR_ILLEGAL_ADDRESS"},
                                                  {701, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"},
                                                  {702, "CUDA_ERROR_LAUNCH_TIMEOUT"},
                                                  {802, "CUDA_ERROR_SYSTEM_NOT_READY"}};
    *name = names.contains(code) ? names.at(code) : nullptr;
    return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

FAKE_CALL(cuDriverGetVersion, int* version) {
    *version =
        static_cast<int>(fake::setting("FAKE_CUDA_VERSION", fake::Gpu{0}.whole("cuda_version")));
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceGetCount, int* count) {
    // It shows one MIG instance, and no GPU from the first that has fallen off the bus.
    const int most = fake::Gpu{0}.is("mig_instances") ? 1 : fake::gpu_count();
    for (*count = 0; *count < most && !fake::Gpu{*count}.is("off_the_bus");) {
        ++*count;
    }
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceGet, CUdevice* device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceGetName, char* name, int size, CUdevice device) {
    std::snprintf(
        name, static_cast<std::size_t>(size), "%s",
        fake::Gpu{device}.text("name").value_or("Fake GPU " + std::to_string(device)).c_str());
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceGetUuid_v2, CUuuid* uuid, CUdevice device) {
    std::memset(uuid->bytes, 0xa0 + device, sizeof uuid->bytes);
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceGetPCIBusId, char* id, int size, CUdevice device) {
    std::snprintf(id, static_cast<std::size_t>(size), "0000:%02x:00.0", device);
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceTotalMem_v2, std::size_t* bytes, CUdevice device) {
    *bytes = fake::total_memory(device);
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceGetAttribute, int* value, CUdevice_attribute attribute, CUdevice device) {
    const fake::Gpu gpu{device};
    const long architecture = fake::setting("FAKE_ARCHITECTURE", gpu.whole("architecture"));
    const std::map<CUdevice_attribute, long> values{
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, architecture / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, architecture % 10},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu.whole("multiprocessors")},
        {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, gpu.whole("ecc")},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, (1L << 31) - 1},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, fake::kMostShared},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 48 * 1024},
        {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 64 * 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_PITCH, (1L << 31) - 1},
        {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 0},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1 << 16},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, fake::setting("FAKE_MEMORY_KILOHERTZ")},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 4},
        {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
        {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
        {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
         fake::setting("FAKE_VIRTUAL_MEMORY", 1)},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
        {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, gpu.whole("display")}};
    if (!values.contains(attribute)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *value = static_cast<int>(values.at(attribute));
    return CUDA_SUCCESS;
}

// A context is the place of its GPU's number.
FAKE_CALL(cuCtxCreate_v2, const int** context, unsigned /*flags*/, CUdevice device) {
    static std::set<int> contexts;
    if (fake::memory_is_taken()) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    if (fake::Gpu{device}.is("dead")) {
        return CUDA_ERROR_UNKNOWN;
    }
    *context = &*contexts.insert(fake::current_device = device).first;
    return fake::code_in("FAKE_CONTEXT_ERROR");
}

FAKE_CALL(cuDevicePrimaryCtxRetain, const int** context, CUdevice device) {
    return fake_cuCtxCreate_v2(context, 0, fake::own_device = device);
}

FAKE_CALL(cuCtxDestroy_v2, CUcontext /*context*/) {
    return CUDA_SUCCESS;
}

FAKE_CALL(cuDeviceCanAccessPeer, int* can, CUdevice device, CUdevice peer) {
    *can = fake::are_joined(device, peer) ? 1 : 0;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuCtxEnablePeerAccess, CUcontext /*peer*/, unsigned /*flags*/) {
    return fake::Gpu{fake::current_device}.is("refuses_peers") ? CUDA_ERROR_TOO_MANY_PEERS
                                                               : CUDA_SUCCESS;
}

FAKE_CALL(cuCtxSetCurrent, const int* context) {
    if (context != nullptr) {
        fake::current_device = *context;
    }
    return CUDA_SUCCESS;
}

FAKE_CALL(cuCtxSynchronize) {
    return fake::sticky_error;
}
