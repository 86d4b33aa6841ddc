// NCCL, loaded at run time, and one rank's communicator. Its calls wait for the other ranks for
// ever, so the supervisor ends a worker whose peers have gone.
#pragma once

#include "model/plan/collective.h"
#include "support/shared_library.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

class Nccl {
public:
    // The toolkit's own, or the wheel beside it, or else the system's. Throws NeedsToolkit.
    explicit Nccl(const Toolkit& toolkit);

    const std::string& path() const { return library_.path(); }
    std::string version() const;

    // The rest throw DeviceError.
    void join(const Seat& seat, u32 ranks);
    // These only queue their work, on the default stream.
    void queue(const Collective& collective, u64 round, const u8* sent, u8* received) const;
    void queue_sum_of_counts(u8* counts, u64 number) const;

private:
    // culimit is built without nccl.h, so the types of a call's arguments are its declaration.
    template <class... Arguments> void call(const char* symbol, Arguments... arguments) const {
        if (const int status = library_.required<int (*)(Arguments...)>(symbol)(arguments...)) {
            fail(symbol, status);
        }
    }
    [[noreturn]] void fail(const char* symbol, int status) const;

    SharedLibrary library_;
    std::string id_file_;
    void* communicator_ = nullptr;
};

} // namespace culimit
