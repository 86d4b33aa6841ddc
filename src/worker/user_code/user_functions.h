// A user's host functions, loaded into this worker. They stay loaded for the rest of a sweep.
#pragma once

#include "model/user_code/call.h"
#include "model/user_code/loaded_file.h"
#include "worker/device.h"

namespace culimit {

struct ReturnedArray {
    u64 address = 0;
    // As a scenario names it, where it can.
    std::string type;
    std::vector<u64> shape;
    bool is_on_host = false;

    static void fields(auto& self, auto&& visit) {
        visit("address", self.address);
        visit("type", self.type);
        visit("shape", self.shape);
        visit("host", self.is_on_host);
    }
};

class FrameworkHeap;

// All throw DeviceError for what the user's code refuses or raises.
class UserFunctions {
public:
    UserFunctions() = default;
    UserFunctions(const UserFunctions&) = delete;
    UserFunctions& operator=(const UserFunctions&) = delete;
    virtual ~UserFunctions() = default;

    // Gives the versions and paths that are in use.
    virtual Named<std::string> load(const UserCall& call, const Callee& callee) = 0;
    // `arguments` points to each in turn. What it returns lasts until it is dropped. With a heap, a
    // framework allocates from that.
    virtual std::vector<ReturnedArray> run(const UserCall& call, const Callee& callee,
                                           void** arguments, const Device& device,
                                           FrameworkHeap* heap) = 0;
    // Those that the code has loaded since this was last asked. It does not throw.
    virtual std::vector<LoadedFile> new_files() = 0;
    virtual void drop_returned() {}
    // Also gives back the memory that frameworks keep.
    virtual void release() {}
};

// A function of python/culimit_worker.py: JSON in, and JSON out.
using PythonCallback = const char* (*)(const char* request);

std::unique_ptr<UserFunctions> native_functions();
std::unique_ptr<UserFunctions> python_functions(PythonCallback callback);

} // namespace culimit
