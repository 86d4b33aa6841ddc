// Functions of a user's Python file. python/culimit_worker.py has the other side of these requests.
#include "support/json.h"
#include "worker/user_code/cuda_runtime.h"
#include "worker/user_code/memory_requests.h"
#include "worker/user_code/user_functions.h"

#include <dlfcn.h>

#include <cstring>

namespace culimit {
namespace {

struct PythonAnswer {
    Named<std::string> versions;
    std::vector<ReturnedArray> returned;
    std::vector<LoadedFile> files;
    // The rest is of an exception, whose class this names.
    std::string exception;
    std::string message;
    std::vector<std::string> traceback;
    bool lacks_memory = false;
    double requested_bytes = 0;
    bool is_mistake = false;

    static void fields(auto& self, auto&& visit) {
        visit("versions", self.versions);
        visit("returned", self.returned);
        visit("files", self.files);
        visit("requested_bytes", self.requested_bytes);
        visit("exception", self.exception);
        visit("message", self.message);
        visit("traceback", self.traceback);
        visit("lacks_memory", self.lacks_memory);
        visit("is_mistake", self.is_mistake);
    }
};

Json python_argument(const UserArgument& argument, const void* value) {
    if (!argument.count) {
        // As text, since JSON has no infinity.
        return {{"number", is_floating(argument.type)
                               ? formatted("{}", value_of(argument.type, argument.bits))
                               : value_text(argument.type, argument.bits)},
                {"is_real", is_floating(argument.type)}};
    }
    u64 address = 0;
    std::memcpy(&address, value, sizeof address);
    return {{"address", address}, {"type", name_of(argument.type)}, {"shape", argument.shape}};
}

class PythonFunctions final : public UserFunctions {
public:
    explicit PythonFunctions(PythonCallback callback) : callback_(callback) {}

    Named<std::string> load(const UserCall& call, const Callee& callee) override {
        if (!is_loaded_) {
            ask({{"verb", "load"}, {"file", call.path()}, {"text", callee.code}});
            is_loaded_ = true;
            // Extensions allocate through it.
            if (constexpr const char* kCppRuntime = "libstdc++.so.6";
                dlopen(kCppRuntime, RTLD_LAZY | RTLD_NOLOAD) != nullptr) {
                watch_memory_requests(SharedLibrary(kCppRuntime));
            }
        }
        return ask({{"verb", "prepare"},
                    {"function", callee.symbol},
                    {"arrays", name_of(call.arrays)}})
            .versions;
    }

    std::vector<ReturnedArray> run(const UserCall& call, const Callee& callee, void** arguments,
                                   const Device& device) override {
        Json request{{"verb", "call"},
                     {"function", callee.symbol},
                     {"arrays", name_of(call.arrays)},
                     {"returns", call.arguments.size() - call.parameters.size()}};
        for (const UserArgument& argument : call.arguments) {
            if (argument.parameter) {
                request["arguments"].push_back(
                    python_argument(argument, arguments[*argument.parameter]));
            }
        }
        std::optional<CudaRuntime> runtime;
        if (const std::optional<int> gpu = device.ordinal()) {
            request["gpu"] = *gpu;
            runtime = CudaRuntime::loaded();
        }
        const bool runtime_works = runtime && runtime->reset() == 0;
        std::vector<ReturnedArray> returned = ask(request).returned;
        // Such as that of an extension which does not check its launch.
        if (runtime && runtime_works) {
            runtime->require_none_pending();
        }
        return returned;
    }

    std::vector<LoadedFile> new_files() override {
        return from_json_text<PythonAnswer>(callback_(R"({"verb": "new_files"})")).files;
    }

    void drop_returned() override { ask({{"verb", "drop"}}); }

    // After a fault this fails, and need not work.
    void release() override { callback_(R"({"verb": "release"})"); }

private:
    PythonAnswer ask(const Json& request) const {
        constexpr std::size_t kLongestMessage = 1000;
        constexpr std::size_t kMostLines = 60;
        auto answer = from_json_text<PythonAnswer>(callback_(dump(request).c_str()));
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
        for (const std::string& line :
             std::span(answer.traceback).last(std::min(kMostLines, answer.traceback.size()))) {
            error.traceback.push_back(cut_to(line, kLongestMessage));
        }
        throw DeviceError(error);
    }

    PythonCallback callback_;
    bool is_loaded_ = false;
};

} // namespace

std::unique_ptr<UserFunctions> python_functions(PythonCallback callback) {
    return std::make_unique<PythonFunctions>(callback);
}

} // namespace culimit
