#include "worker/executor/run_state.h"

#include "worker/checks/rounding.h"

namespace culimit {
namespace {

// One thread, in rising order, so that a fault is at the first element that the host cannot reach.
void fill_in_order(u8* data, u64 bytes, const Pattern& pattern) {
    volatile u64* const words = reinterpret_cast<u64*>(data);
    for (u64 word = 0; word < bytes / 8; ++word) {
        words[word] = pattern_word(pattern, static_cast<i64>(word));
    }
    volatile u8* const tail = data;
    for (u64 byte = bytes / 8 * 8; byte < bytes; ++byte) {
        tail[byte] = static_cast<u8>(pattern_element(pattern, static_cast<i64>(byte), 1));
    }
}

} // namespace

void RunState::fill(const Fill& step) {
    const Buffer& buffer = plan.buffers[step.buffer];
    if (step.side == Side::device || buffer.space == MemorySpace::pageable) {
        begin(formatted("filling '{}'", buffer.name), Site::device);
        buffers.checker_of(buffer).fill(
            buffers.start_of(step.buffer, step.count, step.source, step.refers_to));
        return;
    }
    device.synchronize();
    begin(formatted("filling '{}' from the host", buffer.name), Site::host_access);
    fill_in_order(buffers.allocations[step.buffer].data,
                  checked_multiply(step.count, size_of(buffer.type)),
                  std::get<Pattern>(step.source));
}

void RunState::run_timed(TimedWork next) {
    begin("running " + next.name, Site::device);
    next.first_ms = device.time(next.work, 1).front();
    if (in_subject) {
        timed = std::move(next);
    }
}

Check RunState::check_of(const Verify& verify) {
    const Check check{
        &plan.buffers[verify.copy_of.value_or(verify.buffer)],
        verify.role == Role::output ? Region::output : Region::input,
        buffers.start_of(verify.buffer, verify.count, verify.expected, verify.refers_to),
        verify.copy_of ? plan.code().small_run.value().setting : plan.reference(),
        verify.kind,
        verify.allows_rounding,
        verify.copy_of.has_value()};
    return verify.allows_rounding ? allowing_rounding(check, checker) : check;
}

void RunState::check_on_host(const Check& check) {
    run_checks();
    device.synchronize();
    begin(formatted("checking '{}' on the host", check.buffer->name), Site::host_access);
    checks.queue(check);
    checks.run_queued(host_checker);
}

void RunState::run_checks() {
    if (checks.has_queued()) {
        begin("checking the results", Site::device);
        checks.run_queued(checker);
    }
}

void RunState::check_guards() {
    for (const Check& guard : buffers.guard_checks()) {
        guard.buffer != nullptr&& guard.buffer->space == MemorySpace::pageable
            ? check_on_host(guard)
            : checks.queue(guard);
    }
    run_checks();
    buffers.note_rings(!checks.has_found(Region::net));
}

} // namespace culimit
