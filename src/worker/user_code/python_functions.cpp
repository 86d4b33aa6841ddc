// Functions of a user's Python file. python/culimit_worker.py has the other side of these requests.
#include "worker/user_code/interpreter.h"
#include "worker/user_code/memory_requests.h"

#include <dlfcn.h>

#include <cstring>

namespace culimit {
namespace {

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
                                   const Device& device, FrameworkHeap* heap) override {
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
        return run_in_python(callback_, std::move(request), device, heap).returned;
    }

    std::vector<LoadedFile> new_files() override {
        return from_json_text<PythonAnswer>(callback_(R"({"verb": "new_files"})")).files;
    }

    void drop_returned() override { ask({{"verb", "drop"}}); }

    // After a fault this fails, and need not work.
    void release() override { callback_(R"({"verb": "release"})"); }

private:
    PythonAnswer ask(const Json& request) const { return ask_python(callback_, request); }

    PythonCallback callback_;
    bool is_loaded_ = false;
};

} // namespace

std::unique_ptr<UserFunctions> python_functions(PythonCallback callback) {
    return std::make_unique<PythonFunctions>(callback);
}

} // namespace culimit
