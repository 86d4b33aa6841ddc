#include "worker/user_code/framework_heap.h"

#include "model/plan/net.h"

namespace culimit {
namespace {

// Frameworks align their blocks to this too.
constexpr u64 kHeapZoneBytes = 512;

u64 with_zones(u64 bytes) {
    return round_up(bytes, kHeapZoneBytes) + 2 * kHeapZoneBytes;
}

SpanData heap_poison_over(u8* data, i64 first, i64 end) {
    return {span_of(data, first, end, 1), Pattern{.flip = kHeapPoison}};
}

SpanData heap_poison_over(const Ring& ring) {
    return heap_poison_over(ring.data, 0, static_cast<i64>(ring.bytes));
}

std::array<SpanData, 2> heap_zones_of(u8* data, u64 bytes) {
    constexpr auto kZone = static_cast<i64>(kHeapZoneBytes);
    return {heap_poison_over(data, -kZone, 0),
            heap_poison_over(data, static_cast<i64>(bytes),
                             static_cast<i64>(with_zones(bytes)) - kZone)};
}

} // namespace

bool FrameworkHeap::open(u64 limit, bool takes_all) {
    const std::lock_guard lock(mutex_);
    space_.real = device().address_space();
    limit_ = limit;
    takes_all_ = takes_all;
    stray_write_.clear();
    restart_peak();
    try {
        return space_.real != nullptr && (!segments_.empty() || add_segment(0) != nullptr);
    } catch (const NoAddresses&) {
        return false;
    }
}

FrameworkHeap::Segment* FrameworkHeap::add_segment(u64 least_bytes) {
    // The first is kept, for what lasts from case to case, such as a library's workspace.
    constexpr u64 kLeastSegment = 128 * kMiB;
    constexpr u64 kNetOfHost = 26 * kMiB;
    trim();
    u64 room = limit_;
    for (const Segment& segment : segments_) {
        room -= std::min(room, segment.bytes);
    }
    const DeviceFacts& facts = device().facts();
    const u64 usual = std::max(least_bytes, std::min(room, kLeastSegment));
    for (const u64 bytes : {takes_all_ && !segments_.empty() ? room : usual, usual}) {
        try {
            if (bytes >= least_bytes && bytes <= room && bytes != 0) {
                const Allocation memory = net_.allocate(
                    {bytes, 1, MemorySpace::device, Guard::net,
                     facts.kind == DeviceKind::host ? kNetOfHost : net_bytes_on(facts)});
                if (std::exchange(ring_, memory.ring) == nullptr) {
                    checker_.fill(heap_poison_over(*ring_));
                }
                return &segments_.emplace_back(Segment{memory, bytes});
            }
        } catch (const DeviceError& error) {
            if (error.kind != DeviceError::Kind::out_of_memory) {
                throw;
            }
        }
    }
    return nullptr;
}

u8* FrameworkHeap::place(u64 bytes, bool is_high) {
    const u64 needed = with_zones(bytes);
    const auto take_gap = [&](Segment& segment) -> u8* {
        u8* start = segment.memory.data;
        u8* chosen = nullptr;
        const auto consider_gap_until = [&](u8* end) {
            if (static_cast<u64>(end - start) >= needed && (is_high || chosen == nullptr)) {
                chosen = is_high ? end - needed : start;
            }
        };
        for (const auto& [data, held] : segment.blocks) {
            consider_gap_until(data - kHeapZoneBytes);
            start = data - kHeapZoneBytes + with_zones(held);
        }
        consider_gap_until(segment.memory.data + segment.bytes / kHeapZoneBytes * kHeapZoneBytes);
        return chosen != nullptr
                   ? segment.blocks.emplace(chosen + kHeapZoneBytes, bytes).first->first
                   : nullptr;
    };
    for (Segment& segment : segments_) {
        if (u8* const data = take_gap(segment)) {
            return data;
        }
    }
    Segment* const added = add_segment(needed);
    return added != nullptr ? take_gap(*added) : nullptr;
}

u8* FrameworkHeap::allocate(u64 bytes, BlockUse use) {
    const std::lock_guard lock(mutex_);
    device().make_current();
    u8* const data = bytes <= limit_ ? place(bytes, use == BlockUse::indices) : nullptr;
    if (data != nullptr) {
        used_bytes_ += bytes;
        peak_bytes_ = std::max(peak_bytes_, used_bytes_);
        auto [before, after] = heap_zones_of(data, bytes);
        if (use != BlockUse::unknown) {
            checker_.fill(after);
        } else {
            before.span.end = after.span.end;
        }
        checker_.fill(before);
        // The framework may use it on a stream that does not wait for this one.
        device().synchronize();
    }
    return data;
}

void FrameworkHeap::check_zones(const std::map<u8*, u64>& blocks) {
    std::vector<SpanData> zones;
    for (const auto& [data, bytes] : blocks) {
        std::ranges::copy(heap_zones_of(data, bytes), std::back_inserter(zones));
    }
    device().synchronize();
    const std::vector<Tally> tallies = checker_.verify(zones);
    for (std::size_t at = 0; at < zones.size(); ++at) {
        if (const Span& span = zones[at].span; tallies[at].mismatches != 0) {
            stray_write_ =
                formatted("it wrote {} a block of {} that the framework allocated, from byte {}",
                          span.first < 0 ? "before" : "past the end of",
                          counted(blocks.at(span.origin), "byte"),
                          with_commas(bad_range(tallies[at], span.first, span.end).first));
            checker_.fill(zones[at]);
        }
    }
}

bool FrameworkHeap::release(const void* data) {
    const std::lock_guard lock(mutex_);
    for (Segment& segment : segments_) {
        if (auto block = segment.blocks.extract(static_cast<u8*>(const_cast<void*>(data)))) {
            used_bytes_ -= block.mapped();
            device().make_current();
            check_zones({{block.key(), block.mapped()}});
            return true;
        }
    }
    return false;
}

std::optional<u64> FrameworkHeap::size_of_block(const void* data) {
    const std::lock_guard lock(mutex_);
    for (const Segment& segment : segments_) {
        if (const auto block = segment.blocks.find(static_cast<u8*>(const_cast<void*>(data)));
            block != segment.blocks.end()) {
            return block->second;
        }
    }
    return std::nullopt;
}

void FrameworkHeap::trim() {
    const std::lock_guard lock(mutex_);
    if (!segments_.empty()) {
        segments_.erase(std::remove_if(segments_.begin() + 1, segments_.end(),
                                       [](const Segment& one) { return one.blocks.empty(); }),
                        segments_.end());
    }
}

std::string FrameworkHeap::take_stray_write() {
    const std::lock_guard lock(mutex_);
    for (const Segment& segment : segments_) {
        check_zones(segment.blocks);
    }
    if (const u64 bytes = checker_.verify({heap_poison_over(*ring_)}).front().mismatches;
        bytes != 0) {
        stray_write_ = formatted("it wrote {} or more far outside what the framework allocated",
                                 counted(bytes, "byte"));
        checker_.fill(heap_poison_over(*ring_));
    }
    return std::exchange(stray_write_, {});
}

} // namespace culimit
