// One of NVIDIA's math libraries, called through libffi. culimit is built without their headers.
#pragma once

#include "support/shared_library.h"
#include "worker/device.h"

#include <map>
#include <mutex>
#include <span>
#include <unordered_map>

namespace culimit {

// An integer or a pointer, as a function is passed it.
struct PassedValue {
    u64 bits;
    u64 bytes;
};

class Library {
public:
    // `name` is also the prefix of its symbols, such as "cublasLt". Throws CannotTest.
    Library(std::string name, const std::string& path) : name_(std::move(name)), library_(path) {}

    const std::string& path() const { return library_.path(); }
    // Empty where it tells none.
    std::string version() const;

    // Throws Unsupported or DeviceError for any status but success.
    void call(const std::string& symbol, std::span<PassedValue> arguments);

    // What that function makes, such as cublasCreate_v2. It is called once for each stream, in the
    // current context.
    u64 handle(const std::string& create, u64 stream);

private:
    using Function = void (*)();

    Function function_named(const std::string& symbol);
    std::string status_name(int status) const;
    [[noreturn]] void fail(const std::string& symbol, int status) const;

    std::string name_;
    SharedLibrary library_;
    // Several threads make calls at once.
    std::mutex functions_lock_;
    std::unordered_map<std::string, Function> functions_;
    std::mutex handles_lock_;
    std::map<std::pair<std::string, u64>, u64> handles_;
};

} // namespace culimit
