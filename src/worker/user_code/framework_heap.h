// The memory that a framework allocates while a function runs. Each block is poisoned and has guard
// zones, and the net lies around them all, so that a wrapped index does not fault the GPU.
#pragma once

#include "worker/checks/checker.h"
#include "worker/net_allocator.h"

#include <map>
#include <mutex>

namespace culimit {

// In f16 it is a NaN, and in the wider types a number that no result has.
inline constexpr u64 kHeapPoison = 0xfefefefefefefefe;

// A block that culimit fills wholly is not poisoned first. Indices also lie above all other blocks,
// where an offset that wraps below 0 cannot spoil them and so lead to a GPU fault.
enum class BlockUse { unknown, filled, indices };

// Any thread may call it, but only one at a time may use the checker otherwise.
class FrameworkHeap {
public:
    explicit FrameworkHeap(Checker& checker) : checker_(checker) {}

    // Starts a case. One that `takes_all` gets the whole limit once it needs much, which saves
    // mapping memory again for each size. Gives false where the device cannot have a net.
    bool open(u64 limit, bool takes_all);

    // Null where there is no room. Both wait for the device, and may throw DeviceError.
    u8* allocate(u64 bytes, BlockUse use = BlockUse::unknown);
    // False for memory that is not the heap's.
    bool release(const void* data);
    std::optional<u64> size_of_block(const void* data);
    // Gives back the memory in which no block is left.
    void trim();

    // What has been written outside any block since this was last asked; empty where nothing was.
    std::string take_stray_write();
    // The most that the blocks have taken since the last restart, and what they take now.
    u64 peak_bytes() const { return peak_bytes_; }
    u64 used_bytes() const { return used_bytes_; }
    void restart_peak() { peak_bytes_ = used_bytes_; }
    Device& device() const { return checker_.device(); }

private:
    // It gives the net's allocator memory that goes back to the driver when it is freed.
    struct PlainSpace final : AddressSpace {
        AddressSpace* real = nullptr;
        Piece create(u64 bytes) override { return real->create(bytes); }
        std::shared_ptr<void> map(const std::vector<Piece>& pieces, u64 margin) override {
            return real->map(pieces, margin);
        }
    };

    struct Segment {
        Allocation memory;
        u64 bytes;
        // The bytes that were asked for, by the address of the first.
        std::map<u8*, u64> blocks;
    };

    Segment* add_segment(u64 least_bytes);
    u8* place(u64 bytes, bool is_high);
    void check_zones(const std::map<u8*, u64>& blocks);

    Checker& checker_;
    std::recursive_mutex mutex_;
    PlainSpace space_;
    NetAllocator net_{space_};
    std::vector<Segment> segments_;
    Ring* ring_ = nullptr;
    u64 limit_ = 0;
    bool takes_all_ = false;
    u64 used_bytes_ = 0;
    u64 peak_bytes_ = 0;
    std::string stray_write_;
};

} // namespace culimit
