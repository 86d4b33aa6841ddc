// One of NVIDIA's math libraries. culimit is built without their headers, so the types of the
// arguments at each call are its declaration: enums are ints, and handles are pointers.
#pragma once

#include "support/shared_library.h"
#include "worker/device.h"

namespace culimit {

class Library {
public:
    // `name` is also the prefix of its symbols, such as "cublasLt". Throws CannotTest.
    Library(std::string name, const std::string& path) : name_(std::move(name)), library_(path) {}

    const std::string& path() const { return library_.path(); }
    // Empty where it tells none.
    std::string version() const;

    // Made at first use, for the current context.
    void* handle();

    // Throws DeviceError for any status but success.
    template <class... Arguments>
    void call(const std::string& symbol, Arguments... arguments) const {
        const auto function = library_.optional<int (*)(Arguments...)>(symbol.c_str());
        if (function == nullptr) {
            throw Unsupported(formatted("lib{} {} has no {}", name_, version(), symbol));
        }
        if (const int status = function(arguments...); status != 0) {
            fail(symbol, status);
        }
    }

    // For a destructor, which has no use for the status.
    template <class Object> void release(const char* destroy, Object object) const {
        if (const auto function = library_.optional<int (*)(Object)>(destroy)) {
            function(object);
        }
    }

    // Calls create(&object, arguments...), and `destroy` when the last owner has gone.
    template <class... Arguments>
    std::shared_ptr<void> make(const std::string& create, const char* destroy,
                               Arguments... arguments) const {
        void* object = nullptr;
        call(create, &object, arguments...);
        return {object, [this, destroy](void* made) { release(destroy, made); }};
    }

private:
    std::string status_name(int status) const;
    [[noreturn]] void fail(const std::string& symbol, int status) const;

    std::string name_;
    SharedLibrary library_;
    void* handle_ = nullptr;
};

} // namespace culimit
