#include "worker/executor/plan_run.h"

#include "worker/checks/thread_sums.h"
#include "worker/executor/bound_arguments.h"

#include <unistd.h>

#include <span>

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

Observation PlanRun::check() {
    make_room();
    if (plan_.call) {
        load_users_code();
    }
    allocate();
    poison_rings();
    for (const Step& step : std::span(plan_.steps).subspan(fill_guard_zones())) {
        if (!std::holds_alternative<Verify>(step.action)) {
            run_checks();
        }
        if (std::holds_alternative<StartSmallRun>(step.action)) {
            check_guards();
            if (checks_.has_found_any()) {
                return conclusion();
            }
        }
        if (step.subject != in_subject_) {
            // An error of queued work must not be laid on the steps that follow it.
            device_.synchronize();
            in_subject_ = step.subject;
            breadcrumb_.in_small_run = false;
        }
        std::visit([this](const auto& action) { this->perform(action); }, step.action);
    }
    check_guards();
    return conclusion();
}

Observation PlanRun::conclusion() const {
    Observation seen = checks_.conclusion(plan_.faults_only);
    seen.load = load_figures_;
    if (plan_.call) {
        qualify(seen);
    }
    return seen;
}

void PlanRun::begin(std::string_view activity, Site site) {
    breadcrumb_.enter(activity, site, in_subject_);
}

void PlanRun::run_checks() {
    if (checks_.has_queued()) {
        begin("checking the results", Site::device);
        checks_.run_queued(checker_);
    }
}

void PlanRun::perform(const Fill& fill) {
    const Buffer& buffer = plan_.buffers[fill.buffer];
    if (fill.side == Side::device || buffer.space == MemorySpace::pageable) {
        begin(formatted("filling '{}'", buffer.name), Site::device);
        checker_of(buffer).fill(target(fill.buffer, 0, static_cast<i64>(fill.count),
                                       source_for(fill.buffer, fill.source, fill.refers_to)));
        return;
    }
    device_.synchronize();
    begin(formatted("filling '{}' from the host", buffer.name), Site::host_access);
    fill_in_order(allocations_[fill.buffer].data,
                  checked_multiply(fill.count, size_of(buffer.type)),
                  std::get<Pattern>(fill.source));
}

void PlanRun::perform(const Launch& launch) {
    const bool is_reference = launch.origin == KernelOrigin::users_reference;
    const bool is_users = launch.origin == KernelOrigin::users || is_reference;
    Module* const compiled =
        launch.origin == KernelOrigin::compiled ? compiled_modules_.back().get() : nullptr;
    const std::string& symbol =
        is_users ? (is_reference ? code_.reference : code_.subject).symbol : launch.kernel;
    const auto work = [this, &launch, &symbol, compiled, is_users,
                       bound = BoundArguments(launch.arguments, allocations_, checker_)]() mutable {
        Module* const own = is_users ? users_module_.get() : compiled;
        own == nullptr ? device_.launch(symbol, launch.shape, bound.addresses().data())
                       : own->launch(symbol, launch.shape, bound.addresses().data());
    };
    if (is_users) {
        load_users_kernel(launch);
    }
    run_timed({launch.kernel, work, launch.bytes_moved});
}

void PlanRun::perform(const Copy& copy) {
    Transfer transfer = copy.transfer;
    transfer.to = allocations_[copy.to.buffer].data + copy.to.offset;
    // As is usual, what crosses the bus counts once.
    bool counts_twice = false;
    if (copy.from) {
        transfer.from = allocations_[copy.from->buffer].data + copy.from->offset;
        counts_twice = footprint_of(plan_).host == 0;
    }
    run_timed({copy.from ? "the copy" : "the memset",
               [this, transfer] { device_.transfer(transfer); },
               checked_multiply(transfer.width, transfer.rows) * (counts_twice ? 2 : 1)});
}

void PlanRun::perform(const Prefetch& prefetch) {
    const Buffer& buffer = plan_.buffers[prefetch.buffer];
    begin(formatted("prefetching '{}' to the {}", buffer.name, name_of(prefetch.to)), Site::device);
    device_.prefetch(allocations_[prefetch.buffer].data, buffer.bytes, prefetch.to);
    device_.synchronize();
}

void PlanRun::perform(const Verify& verify) {
    verify.side == Side::device ? checks_.queue(check_of(verify)) : check_on_host(check_of(verify));
}

void PlanRun::perform(const RequireMismatch& requirement) {
    begin("checking the control", Site::device);
    if (checker_.verify({check_of(requirement.check).target}).front().mismatches == 0) {
        throw CheckerFailed("the control failed: " + requirement.mistake);
    }
}

void PlanRun::perform(const ConcludeControl& /*conclusion*/) {
    check_guards();
    const Observation seen = std::exchange(checks_, subject_checks_.value_or(CheckQueue{}))
                                 .conclusion(plan_.call.has_value());
    // A guard zone that the code under test has spoilt is found a second time.
    if (seen.outcome != Outcome::ok && !checks_.has_found_any()) {
        throw CheckerFailed(
            formatted("the {} failed: {}", plan_.call ? "reference" : "control", seen.reason));
    }
    for (Ring* const ring : rings_) {
        ring->holds_poison = false;
    }
}

void PlanRun::check_on_host(const Check& check) {
    run_checks();
    device_.synchronize();
    begin(formatted("checking '{}' on the host", check.buffer->name), Site::host_access);
    checks_.queue(check);
    checks_.run_queued(host_checker_);
}

void PlanRun::perform(const VerifyThreadSums& sums) {
    begin("reading the threads' sums", Site::device);
    checks_.count_output(sums.threads, examine_thread_sums(checker_.read_tallies(), sums.threads));
}

void PlanRun::perform(const Corrupt& corrupt) {
    begin("corrupting an element on purpose", Site::device);
    flip_bit(device_,
             allocations_[corrupt.buffer].data +
                 corrupt.index * size_of(plan_.buffers[corrupt.buffer].type),
             corrupt.bit);
}

void PlanRun::perform(const StartSmallRun& /*start*/) {
    breadcrumb_.in_small_run = true;
}

void PlanRun::perform(const Crash& /*crash*/) {
    begin("crashing on purpose", Site::host_code);
    std::abort();
}

void PlanRun::perform(const Hang& /*hang*/) {
    begin("hanging on purpose", Site::host_code);
    for (;;) {
        pause();
    }
}

} // namespace culimit
