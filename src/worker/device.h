// What the executor needs of a device. Work is queued in order on one stream.
#pragma once

#include "model/device/facts.h"
#include "model/device/memory.h"
#include "model/device/transfer.h"
#include "model/result/outcome.h"

#include <functional>
#include <memory>

namespace culimit {

struct DeviceError : std::runtime_error {
    enum class Kind {
        refused,
        out_of_memory,
        // The context is spoilt, and only a new process gets another.
        fault,
    };

    DeviceError(Kind error_kind, std::string error_name, std::string_view call)
        : std::runtime_error(formatted("{} returned {}", call, error_name)), kind(error_kind),
          name(std::move(error_name)) {}

    static DeviceError described(Kind error_kind, std::string error_name, const std::string& text) {
        DeviceError error(error_kind, std::move(error_name), "");
        static_cast<std::runtime_error&>(error) = std::runtime_error(text);
        return error;
    }

    Kind kind;
    std::string name;
    // Of an exception in Python.
    std::vector<std::string> traceback;
    // The code raised it of its own accord, and not because a launch failed.
    bool is_declined = false;
};

// The device or a library does not offer what the case asks for. That is a skip.
struct Unsupported : std::runtime_error {
    explicit Unsupported(const std::string& text, std::string library_status = {})
        : std::runtime_error(text), status(std::move(library_status)) {}

    // Where a library declined the call.
    std::string status;
};

// The GPU could do it with a toolkit, or with a newer one.
struct NeedsToolkit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The case cannot be tested, for that cause.
struct Skipped : std::runtime_error {
    explicit Skipped(Skip why) : std::runtime_error(why.reason), skip(std::move(why)) {}

    Skip skip;
};

// For a library that lacks the function, or has no algorithm for the call.
inline constexpr const char* kNotSupported = "NOT_SUPPORTED";

// An address range cannot be reserved, however much memory is free.
struct NoAddresses : std::runtime_error {
    NoAddresses(u64 bytes, std::string_view cause)
        : std::runtime_error(
              formatted("cannot reserve an address range of {}: {}", human_bytes(bytes), cause)) {}
};

// Memory that is mapped again and again: the net, or an operand's ring.
struct Ring {
    // One of its mappings.
    u8* data;
    u64 bytes;
    // Whether a check has found nothing else in it since it was last used.
    bool holds_poison = false;
};

struct Allocation {
    // Element 0 of the buffer.
    u8* data = nullptr;
    Layout layout{};
    // Frees the memory.
    std::shared_ptr<void> owner;
    // Under the guard net: where the addresses around the buffer lead, and those of its gaps.
    Ring* ring = nullptr;
};

// Memory at the other end of a link.
struct FarMemory {
    // Such as "cuda:1".
    std::string place;
    u8* data = nullptr;
    // Of a peer: whether copies bypass the host's memory.
    std::optional<bool> direct;
    std::shared_ptr<void> owner;
    // Why it has no data.
    std::string error;
};

// Kernels that a case brings with it.
class Module {
public:
    Module() = default;
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    virtual ~Module() = default;

    // Opts in to that much dynamic shared memory.
    virtual void allow_shared(const std::string& kernel, u32 bytes) = 0;
    virtual void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) = 0;
    // None where the driver is too old to tell.
    virtual std::optional<std::vector<u64>> parameter_sizes(const std::string& kernel) = 0;
};

class AddressSpace;

class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    // Throws NeedsToolkit if it has none of culimit's kernels, and so can run no case.
    virtual void require_kernels() const {}

    virtual const DeviceFacts& facts() const = 0;
    // Gives back the memory that it has kept from earlier cases, but for what these will take.
    virtual void make_room(const std::vector<MemoryRequest>& coming) = 0;
    virtual Allocation allocate(const MemoryRequest& request) = 0;
    // Null where it cannot map memory by hand.
    virtual AddressSpace* address_space() { return nullptr; }
    // Such as "cuda:0".
    virtual std::string place() const = 0;
    // CUDA's number for it; the host has none.
    virtual std::optional<int> ordinal() const = 0;
    // A user's function may have switched to another.
    virtual void make_current() = 0;
    // On each other GPU of the run, or with none in a second context. Throws Unsupported.
    virtual std::vector<FarMemory> allocate_on_peers(u64 bytes) = 0;

    // Another hold on the same GPU, for another thread, with memory and a stream of its own. The
    // host device gives null.
    virtual std::unique_ptr<Device> open_lane() { return nullptr; }
    // On its own stream it waits only for its own work, and can only run plans that keep to a
    // stream.
    virtual void use_own_stream(bool /*uses*/) {}
    // 0 for the default stream.
    virtual u64 stream() const { return 0; }

    // Makes those kernels of a cubin or PTX launchable. The host takes a shared object of formulas.
    virtual std::unique_ptr<Module> load(const std::string& image,
                                         const std::vector<std::string>& kernels) = 0;

    // `arguments` points to each of the kernel's arguments in turn.
    virtual void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) = 0;
    virtual void transfer(const Transfer& transfer) = 0;
    virtual void clear(u8* data, u64 bytes) {
        transfer({.to = data, .width = bytes, .value_bytes = 1});
    }
    virtual void prefetch(u8* data, u64 bytes, Side to) = 0;

    // These wait for the work before them.
    virtual void synchronize() = 0;
    virtual void read(void* to, const u8* from, u64 bytes) = 0;
    // The same with one wait for all, for pieces of a few bytes.
    virtual void read_each(const std::vector<Transfer>& pieces) {
        for (const Transfer& piece : pieces) {
            read(piece.to, piece.from, piece.width);
        }
    }
    virtual void write(u8* to, const void* from, u64 bytes) = 0;

    // Queues `work` that many times, waits, and gives the milliseconds that each took.
    virtual std::vector<double> time(const std::function<void()>& work, std::size_t times) = 0;
};

// On a Device or a Module. Each argument must have the size of the kernel's parameter.
template <class Launcher, class... Arguments>
void launch_on(Launcher& launcher, const KernelLaunch& what, Arguments... arguments) {
    std::array<void*, sizeof...(arguments)> addresses{&arguments...};
    launcher.launch(what.kernel, what.shape, addresses.data());
}

} // namespace culimit
