// The buffers of a plan, and their guard zones.
#include "model/plan/net.h"
#include "worker/checks/rounding.h"
#include "worker/executor/plan_run.h"

#include <cstring>

namespace culimit {
namespace {

// Then one launch fills the buffer and both its guard zones.
bool runs_through_guard_zones(const Step& step, const Plan& plan, BufferId buffer) {
    const Fill* const fill = std::get_if<Fill>(&step.action);
    const Pattern* const pattern = fill != nullptr ? std::get_if<Pattern>(&fill->source) : nullptr;
    return pattern != nullptr && !step.subject && fill->side == Side::device &&
           fill->buffer == buffer && fill->count == plan.buffers[buffer].capacity() &&
           std::memcmp(pattern, &plan.buffers[buffer].canary, sizeof(Pattern)) == 0;
}

MemoryRequest request_for(const Buffer& buffer, const Plan& plan, bool is_narrow) {
    return {buffer.is_returned ? 0 : buffer.bytes + buffer.offset_bytes,
            size_of(buffer.type),
            buffer.space,
            plan.guard,
            plan.net_bytes,
            buffer.ring_bytes,
            is_narrow};
}

SpanData poison_of(const Ring& ring) {
    return {span_of(ring.data, 0, static_cast<i64>(ring.bytes / sizeof(u64)), sizeof(u64)),
            net_poison()};
}

} // namespace

void PlanRun::make_room() {
    std::vector<MemoryRequest> requests(plan_.buffers.size());
    std::transform(
        plan_.buffers.begin(), plan_.buffers.end(), requests.begin(),
        [&](const Buffer& buffer) { return request_for(buffer, plan_, has_narrow_guards_); });
    device_.make_room(requests);
}

void PlanRun::allocate() {
    try {
        allocate_each();
    } catch (const NoAddresses&) {
        // A narrow net would let the stray accesses that it is there to catch fault the GPU.
        if (plan_.guard == Guard::net || plan_.guard == Guard::none) {
            throw;
        }
        has_narrow_guards_ = true;
        allocations_.clear();
        make_room();
        allocate_each();
    }
}

void PlanRun::allocate_each() {
    for (const Buffer& buffer : plan_.buffers) {
        if (buffer.is_returned) {
            allocations_.emplace_back();
            continue;
        }
        breadcrumb_.enter(
            formatted("allocating {} for '{}'", human_bytes(buffer.bytes), buffer.name),
            Site::host_code, plan_.tests_allocation);
        allocations_.push_back(
            checker_of(buffer).device().allocate(request_for(buffer, plan_, has_narrow_guards_)));
        allocations_.back().data += buffer.offset_bytes;
        allocations_.back().layout.zone_before += buffer.offset_bytes;
        breadcrumb_.buffers.at(allocations_.size() - 1) =
            reinterpret_cast<u64>(allocations_.back().data);
        if (Ring* const ring = allocations_.back().ring;
            ring != nullptr && !contains(rings_, ring)) {
            rings_.push_back(ring);
        }
    }
}

bool PlanRun::move_buffers(std::vector<Allocation>& earlier) {
    earlier.insert(earlier.end(), allocations_.begin(), allocations_.end());
    try {
        for (BufferId id = 0; id < plan_.buffers.size(); ++id) {
            allocations_[id] =
                device_.allocate(request_for(plan_.buffers[id], plan_, has_narrow_guards_));
        }
    } catch (const NoAddresses&) {
        return false;
    } catch (const DeviceError& error) {
        if (error.kind != DeviceError::Kind::out_of_memory) {
            throw;
        }
        return false;
    }
    for (const Fill* const fill : plan_.all<Fill>()) {
        perform(*fill);
    }
    return true;
}

void PlanRun::poison_rings() {
    for (Ring* const ring : rings_) {
        if (!std::exchange(ring->holds_poison, false)) {
            begin("filling the net", Site::device);
            checker_.fill(poison_of(*ring));
        }
    }
}

void PlanRun::check_guards() {
    for (BufferId id = 0; id < plan_.buffers.size(); ++id) {
        for (const Check& zone : guard_zones_of(id)) {
            zone.buffer->space == MemorySpace::pageable ? check_on_host(zone) : checks_.queue(zone);
        }
    }
    for (const Ring* const ring : rings_) {
        checks_.queue({nullptr, Region::net, poison_of(*ring)});
    }
    run_checks();
    for (Ring* const ring : rings_) {
        ring->holds_poison = !checks_.has_found(Region::net);
    }
}

std::size_t PlanRun::fill_guard_zones() {
    begin("filling the buffers' guard zones", Site::device);
    std::size_t steps_done = 0;
    for (BufferId id = 0; id < plan_.buffers.size(); ++id) {
        auto [before, after] = guard_zones_of(id);
        Checker& checker = checker_of(plan_.buffers[id]);
        if (steps_done < plan_.steps.size() &&
            runs_through_guard_zones(plan_.steps[steps_done], plan_, id)) {
            before.target.span.end = after.target.span.end;
            ++steps_done;
        } else {
            checker.fill(after.target);
        }
        checker.fill(before.target);
    }
    return steps_done;
}

SpanData PlanRun::target(BufferId buffer, i64 first, i64 end, const Source& source) const {
    return {span_of(allocations_[buffer].data, first, end, size_of(plan_.buffers[buffer].type)),
            source};
}

Source PlanRun::source_for(BufferId buffer, const Source& source,
                           std::optional<BufferId> other) const {
    return other ? located(source, allocations_[buffer].data, allocations_[*other].data) : source;
}

Check PlanRun::check_of(const Verify& verify) const {
    const Check check{&plan_.buffers[verify.copy_of.value_or(verify.buffer)],
                      verify.role == Role::output ? Region::output : Region::input,
                      target(verify.buffer, 0, static_cast<i64>(verify.count),
                             source_for(verify.buffer, verify.expected, verify.refers_to)),
                      verify.copy_of ? plan_.small_run.value().setting : plan_.reference,
                      verify.kind,
                      verify.allows_rounding,
                      verify.copy_of.has_value()};
    return verify.allows_rounding ? allowing_rounding(check, checker_) : check;
}

Checker& PlanRun::checker_of(const Buffer& buffer) const {
    return buffer.space == MemorySpace::pageable ? host_checker_ : checker_;
}

std::array<Check, 2> PlanRun::guard_zones_of(BufferId id) const {
    const Buffer& buffer = plan_.buffers[id];
    const Layout& layout = allocations_[id].layout;
    const auto elements = [&](u64 bytes) { return static_cast<i64>(bytes / size_of(buffer.type)); };
    return {
        Check{&buffer, Region::zone, target(id, -elements(layout.zone_before), 0, buffer.canary)},
        Check{&buffer, Region::zone,
              target(id, elements(buffer.bytes), elements(buffer.bytes + layout.zone_after),
                     buffer.canary)}};
}

} // namespace culimit
