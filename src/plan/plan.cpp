#include "plan/plan.h"

namespace culimit {

BufferId Plan::add_input(std::string name, ElementType type, u64 count, const Pattern& content,
                         MemorySpace space) {
    const BufferId buffer =
        add({std::move(name), type, checked_multiply(count, size_of(type)), content, space});
    prepare(Fill{buffer, count, content});
    return buffer;
}

BufferId Plan::add_output(std::string name, ElementType type, u64 count, const Pattern& expected,
                          MemorySpace space) {
    return add_input(std::move(name), type, count, complement(expected), space);
}

Footprint footprint_of(const Plan& plan) {
    Footprint footprint;
    for (const Buffer& buffer : plan.buffers) {
        footprint.total = checked_add(footprint.total, buffer.bytes);
        u64& part = buffer.space == MemorySpace::device    ? footprint.device
                    : buffer.space == MemorySpace::managed ? footprint.managed
                                                           : footprint.pinned;
        part += buffer.bytes;
    }
    return footprint;
}

} // namespace culimit
