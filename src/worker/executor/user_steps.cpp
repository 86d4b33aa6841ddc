// The steps of a plan that load and call a user's code.
#include "model/user_code/formulas.h"
#include "worker/executor/bound_arguments.h"
#include "worker/executor/plan_run.h"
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

void PlanRun::load_users_code() {
    const UserCall& call = plan_.call.value();
    breadcrumb_.enter("loading " + call.file, Site::host_code, false);
    checker_.use_formulas(code_.formulas, formula_kernels(call));
    for (const Callee* const callee : {&code_.reference, &code_.subject}) {
        if (!callee->symbol.empty() && !call.is_kernel()) {
            for (const auto& [name, value] : functions_.load(call, *callee)) {
                entry_named(details_, name) = value;
            }
        }
    }
    device_.make_current();
}

void PlanRun::load_users_kernel(const Launch& launch) {
    const UserCall& call = plan_.call.value();
    const Callee& callee =
        launch.origin == KernelOrigin::users_reference ? code_.reference : code_.subject;
    device_.synchronize();
    breadcrumb_.enter("loading " + call.file, Site::host_code, false);
    users_module_.reset();
    users_module_ = device_.load(callee.code, {callee.symbol});
    if (call.kind == CodeKind::cubin) {
        require_sizes(call, *users_module_, callee.symbol);
    }
    if (call.opts_in_for(launch.shape.shared_bytes)) {
        begin("asking for the shared memory of " + launch.kernel, Site::host_code);
        users_module_->allow_shared(callee.symbol, launch.shape.shared_bytes);
    }
}

void PlanRun::restore_users_call(bool with_inputs) {
    const UserCall& call = plan_.call.value();
    functions_.drop_returned();
    const auto last_run =
        std::find_if(plan_.steps.rbegin(), plan_.steps.rend(), [](const Step& step) {
            return step.subject && (std::holds_alternative<Launch>(step.action) ||
                                    std::holds_alternative<HostCall>(step.action));
        });
    if (const Launch* const launch = std::get_if<Launch>(&last_run->action)) {
        load_users_kernel(*launch);
    }
    for (auto step = std::next(last_run);
         step != plan_.steps.rend() && std::holds_alternative<Fill>(step->action); ++step) {
        const auto& fill = std::get<Fill>(step->action);
        const UserArgument* const given = call.buffer_named(plan_.buffers[fill.buffer].name);
        if (given != nullptr && (with_inputs || given->is_read_and_changed())) {
            perform(fill);
        }
    }
}

void PlanRun::perform(const HostCall& made) {
    const UserCall& call = made.is_small_run ? plan_.small_run.value().call : plan_.call.value();
    if (made.follows_subject) {
        check_guards();
        subject_checks_ = std::exchange(checks_, {});
    }
    const auto work = [this, &call, &made] {
        BoundArguments bound(made.arguments, allocations_, checker_);
        forget_memory_requests();
        try {
            returned_ = functions_.run(call, made.is_reference ? code_.reference : code_.subject,
                                       bound.addresses().data(), device_);
        } catch (const DeviceError& error) {
            // A fault of the device tells more than what the function made of it.
            device_.make_current();
            device_.synchronize();
            require_honest_requests(error);
            throw;
        }
        device_.make_current();
        // It may have worked on a stream for which the event that ends its time does not wait.
        device_.synchronize();
    };
    // Nor does such a stream wait for the fills.
    device_.synchronize();
    run_timed({made.is_reference ? "the reference " + call.reference : call.entry, work});
    for (std::size_t at = 0; at < returned_.size(); ++at) {
        adopt(made.returned.at(at), returned_[at], !call.reference.empty() && !made.is_small_run);
    }
}

// It is checked where it lies, unless it is out of the device's reach, or the reference could
// change it.
void PlanRun::adopt(BufferId id, const ReturnedArray& array, bool must_outlast_call) {
    const Buffer& buffer = plan_.buffers[id];
    require_like(buffer, array);
    u8* const data = reinterpret_cast<u8*>(array.address); // NOLINT(performance-no-int-to-ptr)
    const bool is_on_gpu = device_.ordinal().has_value();
    if (!array.is_on_host && !is_on_gpu) {
        throw std::runtime_error(
            formatted("it returned '{}' on a GPU, and the device is the host", buffer.name));
    }
    bool needs_copy = array.is_on_host && is_on_gpu;
    for (BufferId other = 0; other < plan_.buffers.size() && must_outlast_call; ++other) {
        const u8* const start = allocations_[other].data;
        if (start == nullptr || data < start || data >= start + plan_.buffers[other].bytes) {
            continue;
        }
        if (plan_.buffers[other].is_returned) {
            throw std::runtime_error(formatted(
                "'{}' and '{}' were returned in the same memory, so they cannot be compared",
                plan_.buffers[other].name, buffer.name));
        }
        needs_copy = true;
    }
    allocations_[id] = {data};
    if (needs_copy) {
        begin(formatted("copying '{}'", buffer.name), Site::device);
        allocations_[id] = device_.allocate({buffer.bytes});
        device_.write(allocations_[id].data, data, buffer.bytes);
    }
}

void PlanRun::perform(const SuspectIfAlike& suspicion) {
    if (checks_.has_found_any() || contains(suspected_, suspicion.check.buffer)) {
        return;
    }
    begin("checking the results", Site::device);
    const Check check = check_of(suspicion.check);
    if (checker_.verify({check.target}).front().mismatches != 0) {
        return;
    }
    suspected_.push_back(suspicion.check.buffer);
    weaknesses_.push_back(suspicion.remark);
    const ElementType type = check.buffer->type;
    u64 first = 0;
    device_.read(&first, check.target.span.origin, size_of(type));
    if (is_floating(type) && std::isnan(value_of(type, first))) {
        entry_named(details_, kOnlyNan) = check.buffer->name;
    }
}

void PlanRun::qualify(Observation& seen) const {
    if (seen.outcome == Outcome::ok && !weaknesses_.empty()) {
        seen.proves_little = true;
        seen.reason = "it proves little, since " + joined(weaknesses_, "; and ");
    }
    // A launcher cannot work where there is no GPU, and is not at fault for that.
    const Scalar* const error = find_named(details_, kRuntimeError);
    const UserArgument* const output = plan_.call.value().buffer_named(seen.buffer);
    if (error != nullptr && output != nullptr && seen.unwritten == output->count) {
        throw Unsupported(formatted("it wrote nothing, and its CUDA runtime cannot start: {}",
                                    scalar_text(*error)));
    }
}

} // namespace culimit
