// The Python that has loaded this worker. python/culimit_worker.py has the other side.
#pragma once

#include "model/operators/tensor.h"
#include "support/json.h"
#include "worker/user_code/framework_heap.h"
#include "worker/user_code/user_functions.h"

namespace culimit {

struct PythonAnswer {
    Named<std::string> versions;
    std::vector<ReturnedArray> returned;
    std::vector<LoadedFile> files;
    std::vector<DeclaredOperator> operators;
    Named<Component> frameworks;
    std::vector<Tensor> tensors;
    std::string source;
    // The rest is of an exception, whose class this names.
    std::string exception;
    std::string message;
    std::vector<std::string> traceback;
    bool lacks_memory = false;
    double requested_bytes = 0;
    bool is_failed_launch = false;
    bool is_mistake = false;

    static void fields(auto& self, auto&& visit) {
        visit("versions", self.versions);
        visit("returned", self.returned);
        visit("files", self.files);
        visit("operators", self.operators);
        visit("frameworks", self.frameworks);
        visit("tensors", self.tensors);
        visit("source", self.source);
        visit("requested_bytes", self.requested_bytes);
        visit("exception", self.exception);
        visit("message", self.message);
        visit("traceback", self.traceback);
        visit("lacks_memory", self.lacks_memory);
        visit("is_failed_launch", self.is_failed_launch);
        visit("is_mistake", self.is_mistake);
    }
};

// Throws DeviceError for an exception.
PythonAnswer ask_python(PythonCallback python, const Json& request);

// The same for a request that runs a user's code on the device, and with a heap allocates from it.
// It also throws for an error that the code left pending in the CUDA runtime.
PythonAnswer run_in_python(PythonCallback python, Json request, const Device& device,
                           FrameworkHeap* heap);

} // namespace culimit
