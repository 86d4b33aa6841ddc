#include "model/plan/plan.h"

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

BufferId Plan::add_operand(std::string name, ElementType type, const Shape& shape,
                           Content content) {
    content.view = shape.view;
    const BufferId buffer =
        add({std::move(name), type, checked_multiply(shape.extent, size_of(type)), content.gaps});
    prepare(Fill{buffer, shape.extent, content});
    return buffer;
}

BufferId Plan::add_result(std::string name, ElementType type, const Shape& shape, Content content) {
    content.before_call = true;
    return add_operand(std::move(name), type, shape, content);
}

void Plan::test_call(const Routine& routine) {
    std::vector<Verify> checks;
    for (const Fill* const fill : all<Fill>()) {
        Content content = std::get<Content>(fill->source);
        const Role role = std::exchange(content.before_call, false) ? Role::output : Role::input;
        checks.push_back({fill->buffer, fill->count, content, role});
    }
    test(LibraryCall{routine});
    for (const Verify& check : checks) {
        test(check);
    }
}

std::string_view Plan::library() const {
    if (const std::vector<const LibraryCall*> calls = all<LibraryCall>(); !calls.empty()) {
        return calls.front()->library();
    }
    if (burn() != nullptr && burn()->engine == Engine::cublas) {
        return Gemm::kLibrary;
    }
    return all<RunTrial>().empty() && all<Compile>().empty() && !call ? "" : "nvrtc";
}

const Burn* Plan::burn() const {
    for (const Load* const load : all<Load>()) {
        if (const std::optional<Burn>& held = load->burn) {
            return &*held;
        }
    }
    return nullptr;
}

Footprint footprint_of(const Plan& plan) {
    Footprint footprint;
    for (const Buffer& buffer : plan.buffers) {
        footprint.total = checked_add(footprint.total, buffer.bytes);
        u64& part = buffer.space == MemorySpace::device    ? footprint.device
                    : buffer.space == MemorySpace::managed ? footprint.managed
                                                           : footprint.host;
        part += buffer.bytes;
    }
    return footprint;
}

} // namespace culimit
