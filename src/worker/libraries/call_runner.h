// Makes the library calls of one plan, and holds its slots.
#pragma once

#include "model/plan/plan.h"
#include "worker/libraries/libraries.h"

namespace culimit {

class CallRunner {
public:
    // The first three must outlive it.
    CallRunner(const Plan& plan, const std::vector<Allocation>& buffers, Libraries& libraries,
               u64 stream);
    CallRunner(const CallRunner&) = delete;
    CallRunner& operator=(const CallRunner&) = delete;
    // Makes the calls that clean up.
    ~CallRunner();

    // As its purpose says. Throws DeviceError and Unsupported.
    void run(const LibraryCall& call);

    // Throws Unsupported.
    void require(const RequireCount& requirement);
    // The bits of a number or a pointer.
    u64 bits_of(const CallArgument& argument);
    // A slot of 4 bytes is taken as an int.
    i64 number_in(const SlotValue& value);
    void set(SlotId slot, u64 bits) { slots_[slot].front() = bits; }

private:
    u8* address_of(const SlotValue& value);
    std::vector<PassedValue> values_of(const LibraryCall& call);

    const Plan& plan_;
    const std::vector<Allocation>& buffers_;
    Libraries& libraries_;
    // That of the last call, since threads take turns to look one up.
    Library* library_ = nullptr;
    std::string_view library_name_;
    u64 stream_;
    std::vector<std::vector<u64>> slots_;
    struct CleanUp {
        Library& library;
        const std::string& symbol;
        std::vector<PassedValue> arguments;
    };
    std::vector<CleanUp> clean_ups_;
};

} // namespace culimit
