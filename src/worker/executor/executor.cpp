#include "worker/executor/executor.h"

#include "support/host_memory.h"
#include "worker/executor/plan_run.h"
#include "worker/host/host_device.h"

namespace culimit {
namespace {

std::string launch_remark(const Plan& plan, const DeviceFacts& facts) {
    for (const Launch* const launch : plan.all<Launch>()) {
        if (const std::string broken = broken_launch_limit(launch->shape, facts); !broken.empty()) {
            return "; " + broken;
        }
        if (const u32 shared = launch->shape.shared_bytes;
            plan.call() != nullptr && shared != 0 && !plan.call()->opts_in_for(shared)) {
            return "; without \"shared_opt_in\": true, the kernel's static and dynamic shared "
                   "memory together must fit in 48 KiB";
        }
    }
    return {};
}

} // namespace

Executor::Executor(Device& device, Libraries& libraries, Breadcrumb& breadcrumb,
                   PythonCallback python)
    : device_(device), libraries_(libraries), breadcrumb_(breadcrumb), host_(open_host_device()),
      device_checker_(device), host_checker_(*host_),
      functions_(python != nullptr ? python_functions(python) : native_functions()),
      bench_(device, libraries.toolkit()), heap_(device_checker_), operators_(python, heap_) {}

const OperatorFile& Executor::load_operators(const std::string& path) {
    breadcrumb_.enter("loading " + path, Site::host_code, false);
    return operators_.load(path);
}

Execution Executor::run(const Plan& plan, bool timed, const CallCode& code, Turn* turn) {
    // Outlives the handlers, which wait for the device: no kernel may be left using its buffers.
    PlanRun run(plan, code,
                {device_checker_, host_checker_, libraries_, workspaces_, breadcrumb_, *functions_,
                 bench_, operators_, nccl_},
                turn);
    Execution execution;
    breadcrumb_.in_small_run = false;
    try {
        device_.require_kernels();
        execution.seen = run.check();
        if (timed && execution.seen.outcome == Outcome::ok) {
            execution.seen.timing = run.time();
        }
    } catch (const DeviceError& error) {
        execution = explain(error, plan);
        execution.seen.traceback = execution.skip ? std::vector<std::string>{} : error.traceback;
    } catch (const Unsupported& error) {
        execution = Execution::skipped({SkipCause::unsupported, error.what()});
        execution.seen.error = error.status;
    } catch (const NeedsToolkit& error) {
        execution = Execution::skipped({SkipCause::no_library, error.what()});
    } catch (const NoAddresses& error) {
        execution = Execution::skipped(
            {SkipCause::address_space,
             formatted("{}{}{}", plan.guard == Guard::net ? "the guard net " : "", error.what(),
                       address_limit_remark())});
    } catch (const Skipped& skipped) {
        execution = Execution::skipped(skipped.skip);
    } catch (const std::runtime_error& error) {
        execution = {.seen = {.reason = error.what()}, .harness_error = true};
    }
    if (execution.skip && !context_survives()) {
        execution = {
            .seen = {Outcome::fault, execution.seen.reason + ", and left the device faulted"},
            .hurt_device = true};
    }
    execution.small_run_failed = breadcrumb_.in_small_run;
    execution.seen.details.insert(execution.seen.details.begin(), run.state().details.begin(),
                                  run.state().details.end());
    if (run.state().buffers.has_narrow_guards() && !execution.skip) {
        execution.seen.narrow_guard_bytes = kNarrowReach;
    }
    if (execution.seen.outcome != Outcome::ok) {
        execution.ptx = run.compiled().ptx;
        execution.cubin = run.compiled().cubin;
    }
    if (execution.seen.checked && plan.is_routine()) {
        execution.seen.terms_covered = plan.routine().terms_covered;
        execution.seen.check = plan.routine().check;
    }
    run.operators().complete(execution);
    breadcrumb_.enter("freeing memory", Site::host_code, false);
    functions_->release();
    if (plan.call() != nullptr) {
        heap_.trim();
    }
    execution.loaded = functions_->new_files();
    return execution;
}

bool Executor::context_survives() {
    try {
        device_.synchronize();
        return true;
    } catch (const DeviceError&) {
        return false;
    }
}

Execution Executor::explain(const DeviceError& error, const Plan& plan) {
    const std::string reason = formatted("{} while {}", error.what(), breadcrumb_.doing());
    if (error.kind == DeviceError::Kind::fault || !context_survives()) {
        return {.seen = {Outcome::fault, reason, error.name},
                .harness_error = !breadcrumb_.subject,
                .hurt_device = true};
    }
    const bool lacks_memory = error.kind == DeviceError::Kind::out_of_memory;
    if (lacks_memory && !plan.tests_allocation) {
        return Execution::skipped(
            {SkipCause::memory,
             formatted("{}{}{}",
                       plan.buffers.empty() ? ""
                                            : formatted("needs {} of memory, and ",
                                                        human_bytes(footprint_of(plan).total)),
                       reason, address_limit_remark())});
    }
    return {.seen = {Outcome::refused,
                     reason + (lacks_memory || !breadcrumb_.subject
                                   ? ""
                                   : launch_remark(plan, device_.facts())),
                     error.name},
            .harness_error = !breadcrumb_.subject && !lacks_memory,
            .refusal = error.what()};
}

} // namespace culimit
