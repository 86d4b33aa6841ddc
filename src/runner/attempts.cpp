#include "runner/attempts.h"

#include "report/run_folder.h"

namespace culimit {
namespace {

constexpr double kGpuTimeoutSeconds = 60;
constexpr double kHostTimeoutSeconds = 600;

} // namespace

std::optional<Skip> WorkerAttempts::obstacle(const Case& tried) const {
    if (ends_sweep_) {
        return Skip{SkipCause::sweep_ended, "an earlier try faulted or timed out on the device"};
    }
    return bench_.gate.obstacle(tried);
}

Execution WorkerAttempts::attempt(const Case& tried, bool timed) {
    if (std::optional<Skip> skip = obstacle(tried)) {
        return Execution::skipped(std::move(*skip));
    }
    const auto& [supervisor, head, gate, folder] = bench_;
    Order order{tried.job, timed};
    order.job.memory_limit = gate.memory_limit();
    order.job.salt = case_salt(head.seed, tried.id, pass_);
    const double timeout_s = tried.spec->timeout_s.value_or(head.options.timeout_s.value_or(
        gate.facts.kind == DeviceKind::host ? kHostTimeoutSeconds : kGpuTimeoutSeconds));
    Execution execution = supervisor.execute(order, make_plan(order.job, gate.facts), timeout_s);
    if (!execution.ptx.empty() && !folder.empty()) {
        save_code(folder, code_stem(tried.id),
                  {{"ptx", execution.ptx}, {"cubin", execution.cubin}});
    }
    ends_sweep_ = execution.hurt_device &&
                  (execution.seen.outcome == Outcome::timeout || !head.options.safety.allow_faults);
    return execution;
}

} // namespace culimit
