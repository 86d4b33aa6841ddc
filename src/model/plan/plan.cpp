#include "model/plan/plan.h"

#include "model/libraries.h"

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

SlotValue Plan::add(Slot slot) {
    if (std::any_of(slots.begin(), slots.end(),
                    [&](const Slot& other) { return other.name == slot.name; })) {
        slot.name += formatted("_{}", slots.size());
    }
    return {slots.size(), slots.emplace_back(std::move(slot)).bytes};
}

std::span<const Buffer> Plan::operands() const {
    return {buffers.begin(), std::find_if(buffers.begin(), buffers.end(),
                                          [](const Buffer& buffer) { return !buffer.operand; })};
}

std::string_view Plan::library() const {
    if (const std::vector<const LibraryCall*> calls = all<LibraryCall>(); !calls.empty()) {
        return calls.front()->library;
    }
    if (burn() != nullptr && burn()->engine == Engine::cublas) {
        return burn()->products.front().library;
    }
    if (const UserCall* const own = call()) {
        return own->kind == CodeKind::kernel_source || own->has_formulas() ? "nvrtc" : "";
    }
    return all<RunTrial>().empty() && all<Compile>().empty() && all<TestProgram>().empty() &&
                   all<SearchPrograms>().empty()
               ? ""
               : "nvrtc";
}

std::string Plan::reference() const {
    return is_routine()        ? routine().reference
           : call() != nullptr ? "the reference " + call()->reference
                               : "";
}

bool Plan::keeps_to_its_stream() const {
    return is_routine() && routine().can_be_captured &&
           library_facts(call_under_test()->library).keeps_to_its_stream;
}

const Burn* Plan::burn() const {
    for (const Load* const load : all<Load>()) {
        if (const std::optional<Burn>& held = load->burn) {
            return &*held;
        }
    }
    return nullptr;
}

const LibraryCall* Plan::call_under_test() const {
    for (const Step& step : steps) {
        if (const LibraryCall* const made = std::get_if<LibraryCall>(&step.action);
            made != nullptr && made->purpose == LibraryCall::Purpose::under_test) {
            return made;
        }
    }
    return nullptr;
}

Footprint footprint_of(const Plan& plan) {
    Footprint footprint{.device = plan.net_bytes, .total = plan.net_bytes};
    bool net_is_free = true;
    for (const Buffer& buffer : plan.buffers) {
        // The first ring of the net's size is the net itself.
        const bool takes_net =
            buffer.ring_bytes == plan.net_bytes && std::exchange(net_is_free, false);
        const u64 bytes = buffer.ring_bytes == 0 ? checked_add(buffer.bytes, buffer.offset_bytes)
                          : takes_net            ? 0
                                                 : buffer.ring_bytes;
        footprint.total = checked_add(footprint.total, bytes);
        u64& part = buffer.space == MemorySpace::device    ? footprint.device
                    : buffer.space == MemorySpace::managed ? footprint.managed
                                                           : footprint.host;
        part += bytes;
    }
    return footprint;
}

} // namespace culimit
