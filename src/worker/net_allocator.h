// Buffers under the guard net, on any device that can map memory by hand.
#pragma once

#include "worker/device.h"

#include <list>

namespace culimit {

// Physical memory, which lives on until it is unmapped too.
struct Piece {
    u64 bytes;
    std::shared_ptr<void> memory;
};

u64 bytes_of(const std::vector<Piece>& pieces);

class AddressSpace {
public:
    AddressSpace() = default;
    AddressSpace(const AddressSpace&) = delete;
    AddressSpace& operator=(const AddressSpace&) = delete;
    virtual ~AddressSpace() = default;

    virtual Piece create(u64 bytes) = 0;
    // That much memory, in pieces of whatever size suits the device.
    virtual std::vector<Piece> create_in_pieces(u64 bytes) { return {create(bytes)}; }
    // Maps them in a row, with that many unmapped bytes on each side. Gives the first one's
    // address.
    virtual std::shared_ptr<void> map(const std::vector<Piece>& pieces, u64 margin) = 0;
};

// Hundreds of mappings surround each buffer, so it keeps them from case to case.
class NetAllocator {
public:
    explicit NetAllocator(AddressSpace& space) : space_(space) {}

    // Gives back what it has kept from earlier cases, but for what these will take.
    void make_room(const std::vector<MemoryRequest>& coming);
    Allocation allocate(const MemoryRequest& request);

private:
    // Aliases of a ring, with `bytes` for a buffer in their middle.
    struct Window {
        u64 bytes = 0;
        std::shared_ptr<void> middle;

        bool is_idle() const { return middle.use_count() <= 1; }
    };

    struct KeptRing {
        Piece piece;
        std::shared_ptr<void> mapping;
        Ring ring;
        // For the operand that lies in it.
        Window window;
    };

    KeptRing& add_ring(u64 bytes);
    Window surround(std::vector<Piece> middle, const Piece& ring);
    Allocation allocate_in_ring(const MemoryRequest& request);

    AddressSpace& space_;
    // The first is the net.
    std::list<KeptRing> rings_;
    std::vector<Window> kept_windows_;
};

} // namespace culimit
