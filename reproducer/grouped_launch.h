// Launches whose blocks all run at once.
#pragma once

#include "status.h"

template <class Kernel, class... Arguments>
cudaError_t launch_with(cudaLaunchAttribute attribute, Kernel* kernel, dim3 grid, dim3 block,
                        size_t shared_bytes, Arguments... arguments) {
    void* addresses[] = {&arguments..., nullptr};
    const cudaLaunchConfig_t config{grid, block, shared_bytes, nullptr, &attribute, 1};
    return cudaLaunchKernelExC(&config, (const void*)kernel, addresses);
}

template <class Kernel, class... Rest>
cudaError_t launch_cluster(dim3 cluster, Kernel* kernel, Rest... rest) {
    // Where this is refused, the portable size is the limit.
    cudaFuncSetAttribute((const void*)kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    return launch_with(attribute, kernel, rest...);
}

template <class... Rest> cudaError_t launch_cooperative(Rest... rest) {
    cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
    attribute.val.cooperative = 1;
    return launch_with(attribute, rest...);
}
