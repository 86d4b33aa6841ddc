#include "worker/net_allocator.h"

#include "model/plan/net.h"

namespace culimit {
namespace {

// A buffer's memory is rounded up to one of these, so that a few windows serve every small case.
constexpr std::array<u64, 2> kKeptSizes{2 * kMiB, kLargestWithoutRing + 2 * kMiB};
// Of each size. A compared case has three buffers for each operand.
constexpr std::array<std::ptrdiff_t, 2> kMostKeptWindows{24, 9};

u64 granule_for(const MemoryRequest& request) {
    for (const u64 size : kKeptSizes) {
        if (lay_out(request, size).mapped == size) {
            return size;
        }
    }
    return kKeptSizes.front();
}

} // namespace

u64 bytes_of(const std::vector<Piece>& pieces) {
    u64 bytes = 0;
    for (const Piece& piece : pieces) {
        bytes += piece.bytes;
    }
    return bytes;
}

void NetAllocator::make_room(const std::vector<MemoryRequest>& coming) {
    u64 own_bytes = 0;
    bool needs_net = false;
    for (const MemoryRequest& request : coming) {
        own_bytes += request.ring_bytes == 0 ? request.bytes : 0;
        needs_net |= request.guard == Guard::net;
    }
    if (!needs_net && (own_bytes > kLargestWithoutRing ||
                       std::ranges::any_of(coming, &MemoryRequest::is_narrow))) {
        // A large case may be measuring how much fits, and a narrow one is short of addresses.
        kept_windows_.clear();
        rings_.clear();
    }
    rings_.remove_if([&](const KeptRing& kept) {
        return &kept != &rings_.front() &&
               (own_bytes > kGiB || kept.ring.bytes != rings_.front().ring.bytes);
    });
}

NetAllocator::KeptRing& NetAllocator::add_ring(u64 bytes) {
    Piece piece = space_.create(bytes);
    std::shared_ptr<void> mapping = space_.map({piece}, 0);
    const Ring ring{static_cast<u8*>(mapping.get()), bytes};
    return rings_.emplace_back(KeptRing{std::move(piece), std::move(mapping), ring});
}

NetAllocator::Window NetAllocator::surround(std::vector<Piece> middle, const Piece& ring) {
    const u64 bytes = bytes_of(middle);
    const u64 aliases = ceil_div(kNetReach, ring.bytes);
    middle.insert(middle.begin(), aliases, ring);
    middle.insert(middle.end(), aliases, ring);
    const std::shared_ptr<void> row = space_.map(middle, 0);
    return {bytes, {row, static_cast<u8*>(row.get()) + aliases * ring.bytes}};
}

Allocation NetAllocator::allocate_in_ring(const MemoryRequest& request) {
    const auto idle = std::find_if(rings_.begin(), rings_.end(), [&](const KeptRing& kept) {
        return kept.ring.bytes == request.ring_bytes && kept.window.is_idle();
    });
    KeptRing& kept = idle != rings_.end() ? *idle : add_ring(request.ring_bytes);
    if (kept.window.bytes < request.bytes) {
        kept.window = {};
        const u64 bytes = std::max(request.bytes, &kept == &rings_.front() ? kWidestKeptSpan : 0);
        const u64 aliases = ceil_div(bytes, request.ring_bytes);
        kept.window = surround(std::vector(aliases, kept.piece), kept.piece);
    }
    return {static_cast<u8*>(kept.window.middle.get()),
            {0, 0, request.bytes},
            kept.window.middle,
            &kept.ring};
}

Allocation NetAllocator::allocate(const MemoryRequest& request) {
    KeptRing& net = rings_.empty() ? add_ring(request.net_bytes) : rings_.front();
    if (request.ring_bytes != 0) {
        return allocate_in_ring(request);
    }
    const Layout layout = lay_out(request, granule_for(request));
    const auto idle =
        std::find_if(kept_windows_.begin(), kept_windows_.end(), [&](const Window& kept) {
            return kept.bytes == layout.mapped && kept.is_idle();
        });
    const bool is_new = idle == kept_windows_.end();
    const Window window =
        is_new ? surround(space_.create_in_pieces(layout.mapped), net.piece) : *idle;
    if (is_new && contains(kKeptSizes, layout.mapped) &&
        std::ranges::count(kept_windows_, layout.mapped, &Window::bytes) <
            kMostKeptWindows.at(layout.mapped == kKeptSizes.front() ? 0 : 1)) {
        kept_windows_.push_back(window);
    }
    return {static_cast<u8*>(window.middle.get()) + layout.zone_before, layout, window.middle,
            &net.ring};
}

} // namespace culimit
