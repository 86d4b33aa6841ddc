// Stream capture, of the kernels that the stand-in libraries say they launch. With FAKE_NO_GRAPH,
// or on a driver that cannot name kernels, a capture gives nothing.
#include "fake.h"

#include <utility>
#include <vector>

struct Node {
    std::string kernel;
    unsigned blocks;
};

using Graph = std::vector<Node>;

namespace {

thread_local Graph* capturing = nullptr;
thread_local void* captured_stream = nullptr;

} // namespace

// For the stand-in libraries. Gives whether the kernel is only captured, and must not run.
extern "C" bool fake_launch(const char* kernel, unsigned blocks, void* stream) {
    if (capturing != nullptr && stream == captured_stream) {
        capturing->push_back({kernel, blocks});
    }
    return capturing != nullptr;
}

extern "C" void fake_fault() {
    fake::sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
}

FAKE_CALL(cuStreamSynchronize, CUstream /*stream*/) {
    return fake::sticky_error;
}

FAKE_CALL(cuStreamCreateWithPriority, int** stream, unsigned /*flags*/, int /*priority*/) {
    *stream = new int;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuStreamBeginCapture_v2, CUstream stream, int /*mode*/) {
    captured_stream = stream;
    capturing = new Graph;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuStreamEndCapture, CUstream /*stream*/, Graph** graph) {
    *graph = std::exchange(capturing, nullptr);
    if (fake::setting("FAKE_NO_GRAPH") != 0 || fake::Gpu{0}.whole("cuda_version") < 12030) {
        delete std::exchange(*graph, nullptr);
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    }
    return CUDA_SUCCESS;
}

FAKE_CALL(cuGraphDestroy, Graph* graph) {
    delete graph;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuGraphGetNodes, Graph* graph, Node** nodes, std::size_t* count) {
    *count = graph->size();
    for (std::size_t at = 0; nodes != nullptr && at < graph->size(); ++at) {
        nodes[at] = &(*graph)[at];
    }
    return CUDA_SUCCESS;
}

FAKE_CALL(cuGraphNodeGetType, Node* /*node*/, CUgraphNodeType* type) {
    *type = CU_GRAPH_NODE_TYPE_KERNEL;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuGraphKernelNodeGetParams_v2, Node* node, CUDA_KERNEL_NODE_PARAMS_v2* launch) {
    *launch = {reinterpret_cast<CUfunction>(node), node->blocks, 1, 1};
    return CUDA_SUCCESS;
}

FAKE_CALL(cuFuncGetName, const char** name, const Node* node) {
    *name = node->kernel.c_str();
    return CUDA_SUCCESS;
}
