#include "worker/cuda/launch.h"

#include "kernels/resource_sizes.cuh"

namespace culimit {
namespace {

CUlaunchConfig config_of(const LaunchShape& shape) {
    return {shape.grid.x,  shape.grid.y,  shape.grid.z,      shape.block.x,
            shape.block.y, shape.block.z, shape.shared_bytes};
}

// Where this is refused, the portable size is the limit.
void allow_large_clusters(CUfunction function) {
    driver().function_set.unchecked(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                    1);
}

u64 largest_cluster(CUfunction function) {
    const CUlaunchConfig config = config_of({{}, {kClusterBlock}});
    allow_large_clusters(function);
    int blocks = 0;
    driver().largest_cluster.unchecked(&blocks, function, &config);
    return static_cast<u64>(blocks);
}

} // namespace

void allow_shared_memory(CUfunction function, u32 bytes) {
    driver().function_set(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                          static_cast<int>(bytes));
}

void launch_function(CUfunction function, const LaunchShape& shape, void** arguments,
                     CUstream stream) {
    const auto& [grid, block, shared_bytes, grouping, cluster] = shape;
    if (grouping == Grouping::none) {
        driver().launch(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                        stream, arguments, nullptr);
        return;
    }
    CUlaunchAttribute attribute{};
    if (grouping == Grouping::cluster) {
        allow_large_clusters(function);
        attribute.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
        attribute.value.clusterDim = {cluster.x, cluster.y, cluster.z};
    } else {
        attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
        attribute.value.cooperative = 1;
    }
    CUlaunchConfig config = config_of(shape);
    config.hStream = stream;
    config.attrs = &attribute;
    config.numAttrs = 1;
    driver().launch_with(&config, function, arguments, nullptr);
}

void add_kernel_limits(DeviceFacts& facts, const Functions& kernels, CUdevice device) {
    int threads = 0;
    if (const auto heavy = kernels.find("use_registers"); heavy != kernels.end()) {
        driver().function_get(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, heavy->second);
    }
    facts.max_threads_with_registers = static_cast<u64>(threads);

    const auto cluster = kernels.find("use_cluster");
    facts.max_cluster_blocks = cluster != kernels.end() ? largest_cluster(cluster->second) : 0;

    int cooperates = 0;
    int resident = 0;
    driver().device_attribute(&cooperates, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, device);
    if (cooperates != 0 && kernels.contains("use_cooperative")) {
        driver().resident_blocks(&resident, kernels.at("use_cooperative"), kCooperativeBlock, 0);
    }
    facts.max_cooperative_blocks = static_cast<u64>(resident) * facts.multiprocessors;
}

} // namespace culimit
