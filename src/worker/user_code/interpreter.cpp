#include "worker/user_code/interpreter.h"

#include "worker/user_code/cuda_runtime.h"
#include "worker/user_code/heap_hooks.h"
#include "worker/user_code/memory_requests.h"

namespace culimit {

PythonAnswer ask_python(PythonCallback python, const Json& request) {
    constexpr std::size_t kLongestMessage = 1000;
    constexpr std::size_t kMostLines = 60;
    auto answer = from_json_text<PythonAnswer>(python(dump(request).c_str()));
    if (answer.exception.empty()) {
        return answer;
    }
    if (answer.is_mistake) {
        throw std::runtime_error(answer.message);
    }
    note_memory_request(answer.requested_bytes);
    DeviceError error = DeviceError::described(
        answer.lacks_memory ? DeviceError::Kind::out_of_memory : DeviceError::Kind::refused,
        answer.exception,
        formatted("it raised {} \"{}\"", answer.exception,
                  cut_to(answer.message, kLongestMessage)));
    error.is_declined = !answer.lacks_memory && !answer.is_failed_launch;
    for (const std::string& line :
         std::span(answer.traceback).last(std::min(kMostLines, answer.traceback.size()))) {
        error.traceback.push_back(cut_to(line, kLongestMessage));
    }
    throw DeviceError(error);
}

PythonAnswer run_in_python(PythonCallback python, Json request, const Device& device,
                           FrameworkHeap* heap) {
    std::optional<CudaRuntime> runtime;
    if (const std::optional<int> gpu = device.ordinal()) {
        request["gpu"] = *gpu;
        runtime = CudaRuntime::loaded();
    }
    std::optional<HeapHooks> hooks;
    if (heap != nullptr) {
        request["heap"] = encode(hooks.emplace(*heap).addresses);
    }
    const bool runtime_works = runtime && runtime->reset() == 0;
    PythonAnswer answer = ask_python(python, request);
    // Such as that of an extension which does not check its launch.
    if (runtime && runtime_works) {
        runtime->require_none_pending();
    }
    return answer;
}

} // namespace culimit
