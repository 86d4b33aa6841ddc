#include "worker/cuda/capture.h"
#include "model/user_code/signature.h"

namespace culimit {
namespace {

template <class... Parameters>
DriverCall<CUresult (*)(Parameters...)> optional_call(const char* name) {
    return {name, driver().library.optional<CUresult (*)(Parameters...)>(name)};
}

// The headers of CUDA 12.0 lack the types of some.
struct CaptureCalls {
    DriverCall<PFN_cuStreamBeginCapture_v10010> begin =
        optional_call<CUstream, CUstreamCaptureMode>("cuStreamBeginCapture_v2");
    DriverCall<PFN_cuStreamEndCapture_v10000> end =
        optional_call<CUstream, CUgraph*>("cuStreamEndCapture");
    DriverCall<PFN_cuGraphDestroy_v10000> destroy = optional_call<CUgraph>("cuGraphDestroy");
    DriverCall<PFN_cuGraphGetNodes_v10000> nodes =
        optional_call<CUgraph, CUgraphNode*, std::size_t*>("cuGraphGetNodes");
    DriverCall<PFN_cuGraphNodeGetType_v10000> node_type =
        optional_call<CUgraphNode, CUgraphNodeType*>("cuGraphNodeGetType");
    DriverCall<PFN_cuGraphKernelNodeGetParams_v12000> launch_of =
        optional_call<CUgraphNode, CUDA_KERNEL_NODE_PARAMS_v2*>("cuGraphKernelNodeGetParams_v2");
    DriverCall<CUresult (*)(const char**, CUfunction)> function_name =
        optional_call<const char**, CUfunction>("cuFuncGetName");
    DriverCall<CUresult (*)(const char**, CUkernel)> kernel_name =
        optional_call<const char**, CUkernel>("cuKernelGetName");
};

const CaptureCalls& capture_calls() {
    static const CaptureCalls calls;
    return calls;
}

} // namespace

bool Capture::is_possible() {
    return capture_calls().function_name.unchecked != nullptr;
}

Capture::Capture() {
    // While a blocking stream is captured, the driver refuses work on the default stream. So a
    // library that ignored this stream could not run a kernel on addresses that are not its own.
    driver().stream_create(&stream_, CU_STREAM_DEFAULT, 0);
}

Preview Capture::record(const std::function<void()>& work) {
    const CaptureCalls& calls = capture_calls();
    const auto finish = [&] {
        CUgraph graph = nullptr;
        calls.end.unchecked(stream_, &graph);
        return std::unique_ptr<CUgraph_st, PFN_cuGraphDestroy_v10000>(graph,
                                                                      calls.destroy.unchecked);
    };
    calls.begin(stream_, CU_STREAM_CAPTURE_MODE_RELAXED);
    try {
        work();
    } catch (...) {
        finish();
        throw;
    }
    const auto graph = finish();
    std::size_t count = 0;
    if (graph) {
        calls.nodes(graph.get(), nullptr, &count);
    }
    std::vector<CUgraphNode> nodes(count);
    if (count != 0) {
        calls.nodes(graph.get(), nodes.data(), &count);
    }
    Preview preview;
    for (CUgraphNode node : nodes) {
        CUgraphNodeType type{};
        calls.node_type(node, &type);
        if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
            CUDA_KERNEL_NODE_PARAMS_v2 launch{};
            calls.launch_of(node, &launch);
            add_missing(preview.kernels, {name_of_kernel(launch)});
            preview.blocks =
                std::max(preview.blocks, u64{launch.gridDimX} * launch.gridDimY * launch.gridDimZ);
        }
    }
    return preview;
}

const std::string& Capture::name_of_kernel(const CUDA_KERNEL_NODE_PARAMS_v2& launch) {
    const char* mangled = nullptr;
    if (launch.func == nullptr ||
        capture_calls().function_name.unchecked(&mangled, launch.func) != CUDA_SUCCESS) {
        capture_calls().kernel_name(&mangled, launch.kern);
    }
    std::string& name = names_[mangled];
    if (name.empty()) {
        name = plain_name_of(mangled);
    }
    return name;
}

} // namespace culimit
