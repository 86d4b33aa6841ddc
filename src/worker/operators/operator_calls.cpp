// python/culimit_operators.py has the other side of these requests.
#include "worker/operators/operator_calls.h"

#include "support/embedded.h"
#include "support/files.h"
#include "worker/user_code/interpreter.h"

namespace culimit {
namespace {

// The files of operators/, in the order of a hunt. The last take longest to start.
constexpr auto kTorchFamilies = std::to_array<std::string_view>(
    {"norms", "pooling", "attention", "losses", "indexing", "elementwise", "reductions",
     "convolution", "algebra", "compiled"});

} // namespace

const OperatorFile& OperatorCalls::load(const std::string& path) {
    file_ = {path};
    const auto import_file = [&](const std::string& file, std::string_view text) {
        ask_python(python_,
                   {{"verb", "load"}, {"file", file}, {"text", without_byte_order_mark(text)}});
    };
    try {
        if (!file_.is_built_in()) {
            import_file(path, text_ = read_file(path, kLargestProgram));
        }
        for (const std::string_view family :
             file_.is_built_in() ? kTorchFamilies : std::span<const std::string_view>{}) {
            const std::string name = formatted("torch_{}.py", family);
            // No such folder exists, so nothing beside it can hide one of Python's modules.
            import_file("/culimit-operators/" + name, embedded_file(name).content);
        }
        Json request{{"verb", "declare"}};
        if (const std::optional<int> gpu = heap_.device().ordinal()) {
            request["gpu"] = *gpu;
        }
        PythonAnswer answer = ask_python(python_, request);
        file_.operators = std::move(answer.operators);
        file_.frameworks = std::move(answer.frameworks);
    } catch (const DeviceError& error) {
        file_.failure = error.what();
        file_.traceback = error.traceback;
    } catch (const std::runtime_error& error) {
        file_.failure = error.what();
    }
    return file_;
}

const DeclaredOperator& OperatorCalls::find(const std::string& name) const {
    return file_.operators[choose("operator", name, names_of_each(file_.operators))];
}

std::string OperatorCalls::source_of(const std::string& name) const {
    return ask_python(python_, {{"verb", "source"}, {"function", name}}).source;
}

std::vector<Tensor> OperatorCalls::run(const char* verb, u64 call, const std::string& name,
                                       const std::vector<Tensor>& tensors) const {
    Device& device = heap_.device();
    // The framework's streams do not wait for the fills, nor the checks for its streams.
    const auto settle = [&] {
        device.make_current();
        device.synchronize();
    };
    settle();
    try {
        PythonAnswer answer = run_in_python(
            python_,
            {{"verb", verb}, {"call", call}, {"function", name}, {"tensors", encode(tensors)}},
            device, &heap_);
        settle();
        return std::move(answer.tensors);
    } catch (const DeviceError&) {
        // A fault of the device tells more than what the function made of it.
        settle();
        throw;
    }
}

std::vector<Tensor> OperatorCalls::forward(u64 call, const std::string& name,
                                           const std::vector<Tensor>& inputs) const {
    return run("forward", call, name, inputs);
}

std::vector<Tensor> OperatorCalls::backward(u64 call, const std::vector<Tensor>& gradients) const {
    return run("backward", call, "", gradients);
}

void OperatorCalls::forget(u64 call) const noexcept {
    python_(formatted(R"({{"verb": "forget", "call": {}}})", call).c_str());
}

} // namespace culimit
