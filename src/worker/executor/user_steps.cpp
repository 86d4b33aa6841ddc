#include "worker/executor/user_steps.h"

#include "model/user_code/formulas.h"
#include "worker/executor/bound_arguments.h"
#include "worker/user_code/memory_requests.h"

#include <cmath>
#include <numeric>

namespace culimit {
namespace {

// The driver would read past the arguments that it is given.
void require_sizes(const UserCall& call, Module& module, const std::string& symbol) {
    std::vector<u64> given(call.parameters.size());
    std::ranges::transform(call.parameters, given.begin(), &PassedParameter::bytes);
    if (const std::optional<std::vector<u64>> taken = module.parameter_sizes(symbol);
        taken && taken != given) {
        throw std::runtime_error(
            formatted("the parameters of {} have {} bytes, and 'args' gives {}", symbol,
                      list_literal(*taken), list_literal(given)));
    }
}

u64 held_bytes(const Plan& plan) {
    u64 bytes = 0;
    for (const Buffer& buffer : plan.buffers) {
        bytes += buffer.is_returned ? 0 : buffer.bytes;
    }
    return bytes;
}

void require_like(const Buffer& buffer, const ReturnedArray& array) {
    const u64 count =
        std::accumulate(array.shape.begin(), array.shape.end(), u64{1}, checked_multiply);
    if (array.type != name_of(buffer.type) || count != buffer.capacity()) {
        throw std::runtime_error(formatted(
            "it returned {} of shape {} for '{}', which the scenario has as {} of shape {}",
            array.type, list_literal(array.shape), buffer.name, name_of(buffer.type),
            list_literal(buffer.shape)));
    }
}

} // namespace

void UserSteps::load() {
    weaknesses_ = state_.plan.code().weaknesses;
    const UserCall& call = state_.plan.code().call;
    state_.breadcrumb.enter("loading " + call.file, Site::host_code, false);
    state_.checker.use_formulas(code_.formulas, formula_kernels(call));
    for (const Callee* const callee : {&code_.reference, &code_.subject}) {
        if (!callee->symbol.empty() && !call.is_kernel()) {
            for (const auto& [name, value] : functions_.load(call, *callee)) {
                entry_named(state_.details, name) = value;
            }
        }
    }
    state_.device.make_current();
}

const Callee& UserSteps::load_kernel(const Launch& launch) {
    const UserCall& call = state_.plan.code().call;
    const Callee& callee =
        launch.origin == KernelOrigin::users_reference ? code_.reference : code_.subject;
    state_.device.synchronize();
    state_.breadcrumb.enter("loading " + call.file, Site::host_code, false);
    module_.reset();
    module_ = state_.device.load(callee.code, {callee.symbol});
    if (call.kind == CodeKind::cubin) {
        require_sizes(call, *module_, callee.symbol);
    }
    if (call.opts_in_for(launch.shape.shared_bytes)) {
        state_.begin("asking for the shared memory of " + launch.kernel, Site::host_code);
        module_->allow_shared(callee.symbol, launch.shape.shared_bytes);
    }
    return callee;
}

void UserSteps::launch(const Launch& step) {
    BoundArguments bound(step.arguments, state_.buffers.allocations, state_.checker);
    const auto work = [this, &step, &callee = load_kernel(step), bound]() mutable {
        module_->launch(callee.symbol, step.shape, bound.addresses().data());
    };
    state_.run_timed({step.kernel, work, step.bytes_moved});
}

void UserSteps::restore(bool with_inputs) {
    const UserCall& call = state_.plan.code().call;
    functions_.drop_returned();
    heap_.trim();
    const auto last_run =
        std::find_if(state_.plan.steps.rbegin(), state_.plan.steps.rend(), [](const Step& step) {
            return step.subject && (std::holds_alternative<Launch>(step.action) ||
                                    std::holds_alternative<HostCall>(step.action));
        });
    if (const Launch* const launch = std::get_if<Launch>(&last_run->action)) {
        load_kernel(*launch);
    }
    for (auto step = std::next(last_run);
         step != state_.plan.steps.rend() && std::holds_alternative<Fill>(step->action); ++step) {
        const auto& fill = std::get<Fill>(step->action);
        const UserArgument* const given = call.buffer_named(state_.plan.buffers[fill.buffer].name);
        if (given != nullptr && (with_inputs || given->is_read_and_changed())) {
            state_.fill(fill);
        }
    }
}

void UserSteps::perform(const HostCall& made) {
    const UserCall& call =
        made.is_small_run ? state_.plan.code().small_run.value().call : state_.plan.code().call;
    if (made.follows_subject) {
        state_.check_guards();
        state_.subject_checks = std::exchange(state_.checks, {});
    }
    const auto work = [this, &call, &made] {
        BoundArguments bound(made.arguments, state_.buffers.allocations, state_.checker);
        forget_memory_requests();
        try {
            returned_ = functions_.run(call, made.is_reference ? code_.reference : code_.subject,
                                       bound.addresses().data(), state_.device,
                                       uses_heap_ ? &heap_ : nullptr);
        } catch (const DeviceError& error) {
            // A fault of the device tells more than what the function made of it.
            state_.device.make_current();
            state_.device.synchronize();
            require_honest_requests(error);
            throw;
        }
        state_.device.make_current();
        // It may have worked on a stream for which the event that ends its time does not wait.
        state_.device.synchronize();
    };
    // Nor does such a stream wait for the fills.
    state_.device.synchronize();
    const DeviceFacts& facts = state_.device.facts();
    const u64 limit = state_.plan.memory_limit.value_or(facts.total_memory);
    uses_heap_ = call.kind == CodeKind::python && state_.plan.guard != Guard::none &&
                 heap_.open(limit - std::min(limit, held_bytes(state_.plan)), false);
    state_.run_timed({made.is_reference ? "the reference " + call.reference : call.entry, work});
    for (std::size_t at = 0; at < returned_.size(); ++at) {
        adopt(made.returned.at(at), returned_[at], !call.reference.empty() && !made.is_small_run);
    }
    if (std::exchange(uses_heap_, false)) {
        check_heap(made);
    }
}

void UserSteps::check_heap(const HostCall& made) {
    state_.begin("checking what the framework allocated", Site::device);
    if (std::string stray = heap_.take_stray_write(); !stray.empty()) {
        state_.checks.count_output(0, Observation{Outcome::out_of_bounds, std::move(stray)});
    }
    for (const BufferId id : made.returned) {
        const Buffer& buffer = state_.plan.buffers[id];
        const UserArgument* const given = state_.plan.code().call.buffer_named(buffer.name);
        // An integer may rightly have any bits.
        if (given != nullptr && given->check && is_floating(buffer.type) && !is_fp8(buffer.type)) {
            const Generated written{.encoding = traits_of(buffer.type).encoding,
                                    .start = Start::poison,
                                    .poison = kHeapPoison & element_mask(size_of(buffer.type)),
                                    .demand = Demand::written};
            state_.checks.queue(state_.check_of({.buffer = id,
                                                 .count = buffer.capacity(),
                                                 .expected = written,
                                                 .kind = CheckKind::written}));
        }
    }
}

// It is checked where it lies, unless it is out of the device's reach, or the reference could
// change it.
void UserSteps::adopt(BufferId id, const ReturnedArray& array, bool must_outlast_call) {
    const Buffer& buffer = state_.plan.buffers[id];
    require_like(buffer, array);
    u8* const data = reinterpret_cast<u8*>(array.address); // NOLINT(performance-no-int-to-ptr)
    const bool is_on_gpu = state_.device.ordinal().has_value();
    if (!array.is_on_host && !is_on_gpu) {
        throw std::runtime_error(
            formatted("it returned '{}' on a GPU, and the device is the host", buffer.name));
    }
    bool needs_copy = array.is_on_host && is_on_gpu;
    for (BufferId other = 0; other < state_.plan.buffers.size() && must_outlast_call; ++other) {
        const u8* const start = state_.buffers.allocations[other].data;
        if (start == nullptr || data < start || data >= start + state_.plan.buffers[other].bytes) {
            continue;
        }
        if (state_.plan.buffers[other].is_returned) {
            throw std::runtime_error(formatted(
                "'{}' and '{}' were returned in the same memory, so they cannot be compared",
                state_.plan.buffers[other].name, buffer.name));
        }
        needs_copy = true;
    }
    state_.buffers.allocations[id] = {data};
    if (needs_copy) {
        state_.begin(formatted("copying '{}'", buffer.name), Site::device);
        state_.buffers.allocations[id] = state_.device.allocate({buffer.bytes});
        state_.device.write(state_.buffers.allocations[id].data, data, buffer.bytes);
    }
}

void UserSteps::perform(const SuspectIfAlike& suspicion) {
    if (state_.checks.has_found_any() || contains(suspected_, suspicion.check.buffer)) {
        return;
    }
    state_.begin("checking the results", Site::device);
    const Check check = state_.check_of(suspicion.check);
    if (state_.checker.verify({check.target}).front().mismatches != 0) {
        return;
    }
    suspected_.push_back(suspicion.check.buffer);
    weaknesses_.push_back(suspicion.remark);
    const ElementType type = check.buffer->type;
    u64 first = 0;
    state_.device.read(&first, check.target.span.origin, size_of(type));
    if (is_floating(type) && std::isnan(value_of(type, first))) {
        entry_named(state_.details, kOnlyNan) = check.buffer->name;
    }
}

void UserSteps::qualify(Observation& seen) const {
    if (seen.outcome == Outcome::ok && !weaknesses_.empty()) {
        seen.proves_little = true;
        seen.reason = "it proves little, since " + joined(weaknesses_, "; and ");
    }
    // A launcher cannot work where there is no GPU, and is not at fault for that.
    const Scalar* const error = find_named(state_.details, kRuntimeError);
    const UserArgument* const output = state_.plan.code().call.buffer_named(seen.buffer);
    if (error != nullptr && output != nullptr && seen.unwritten == output->count) {
        throw Unsupported(formatted("it wrote nothing, and its CUDA runtime cannot start: {}",
                                    scalar_text(*error)));
    }
}

} // namespace culimit
