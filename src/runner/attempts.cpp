#include "runner/attempts.h"

#include "model/result/failure_groups.h"
#include "runner/collective/collectives.h"
#include "runner/diagnosis/diagnosis.h"
#include "runner/record/run_folder.h"
#include "runner/sanitizer/verdict.h"
#include "runner/weighing/weighing.h"

namespace culimit {
namespace {

constexpr double kGpuTimeoutSeconds = 60;
constexpr double kHostTimeoutSeconds = 600;

bool calls_cublas(const Plan& plan) {
    return plan.burn() != nullptr ? plan.burn()->engine != Engine::own
                                  : library_facts(plan.library()).runs_cublas_kernels;
}

// It does not depend on what else the run holds, so that a case is timed alike in every run.
TimingBudget timing_budget(const Case& timed, double timeout_s) {
    constexpr double kLongestMs = 300;
    const bool is_built_in = timed.spec->shipped;
    // A scenario with more cases than this is a search for wrong results, and gets less in all.
    const double share =
        std::min(1.0, (is_built_in ? 6 : 100) / static_cast<double>(timed.cases_in_scenario));
    // The repeats count toward the time-out.
    const double spare_ms = timeout_s * 1000 / 20;
    // A recorded workload is there to be timed, so its total stays the same.
    const double own_ms = kLongestMs * share * (timed.spec->weight ? 1 : share);
    return {std::min(spare_ms, own_ms), is_built_in ? TimingBudget{}.longest_call_ms : spare_ms};
}

// For the report, and for a bundle.
void record_code(const BuiltCall& built, const Case& tried, const fs::path& folder,
                 Execution& execution) {
    constexpr u64 kLargestKeptLibrary = 64 * kMiB;
    const UserCall& call = tried.job.call.value();
    const auto note = [&](std::string_view key, const std::string& value, bool applies) {
        if (applies && !value.empty() && !execution.skip) {
            execution.seen.details.emplace_back(key, value);
        }
    };
    note(kCompilerDetail, built.subject.compiler, true);
    note(kSymbolDetail, built.subject.symbol,
         !call.is_compiled() && built.subject.symbol != call.entry);
    note(kReferenceSymbolDetail, built.reference.symbol,
         (!call.is_compiled() || call.is_own_reference()) &&
             built.reference.symbol != call.reference);
    // The cases of a sweep share it.
    const std::string stem = code_stem(sweep_of(tried.id), call.entry);
    if (folder.empty() || !glob_in(folder / kCodeFolder, stem + ".*").empty()) {
        return;
    }
    std::error_code ignored;
    if (call.is_kernel()) {
        save_code(folder, stem, {{"cubin", built.subject.binary}, {"ptx", built.subject.ptx}});
        if (call.is_own_reference()) {
            save_code(folder, stem, {{std::string(kUnoptimizedFile), built.reference.image()}});
        }
    } else if (call.kind == CodeKind::library &&
               fs::file_size(call.path(), ignored) <= kLargestKeptLibrary) {
        save_code(folder, stem, {{"so", read_file(call.path(), kLargestKeptLibrary)}});
    }
}

} // namespace

std::optional<Skip> WorkerAttempts::obstacle(const Case& tried) const {
    return obstacle(tried, make_plan(tried.job, context_.skip_rules.facts));
}

std::optional<Skip> WorkerAttempts::obstacle(const Case& tried, const Plan& plan) const {
    if (ends_sweep_) {
        return Skip{SkipCause::sweep_ended,
                    "an earlier attempt faulted or timed out on the device"};
    }
    return context_.skip_rules.obstacle(tried, plan);
}

Execution WorkerAttempts::attempt(const Case& tried, bool timed) {
    const RunOptions& options = context_.head.options;
    Job job = tried.job;
    job.memory_limit = context_.skip_rules.memory_limit();
    job.timing = timing_budget(tried, timeout_of(tried));
    job.salt = case_salt(context_.head.seed, tried.id, pass_, tried.spec->data_seed);
    const Plan plan = make_plan(job, context_.skip_rules.facts);
    if (std::optional<Skip> skip = obstacle(tried, plan)) {
        return Execution::skipped(std::move(*skip));
    }
    // Only a library call's kernels can be asked for.
    if (plan.call_under_test() != nullptr && context_.skip_rules.hazard(job, plan, {})) {
        const Preview seen = context_.supervisor.preview(job, timeout_of(tried));
        // A call that the library refuses launches nothing.
        if (std::optional<Skip> skip = context_.skip_rules.hazard(job, plan, seen.kernel_text());
            skip && seen.refusal.empty()) {
            return Execution::skipped(std::move(*skip));
        }
    }
    Execution execution = execute(tried, job, plan, timed);
    if (Observation& seen = execution.seen;
        plan.is_routine() && !plan.routine().is_documented && !job.injection &&
        !execution.harness_error &&
        (seen.outcome == Outcome::wrong_result || seen.outcome == Outcome::out_of_bounds)) {
        seen.reason = formatted("the library's manual does not allow this call ({}), so the "
                                "library is not at fault: {}",
                                plan.call_under_test()->manual_section, seen.reason);
        // In a user's own scenario the result is wrong all the same.
        if (tried.spec->shipped) {
            return Execution::skipped({SkipCause::unsupported, seen.reason});
        }
    }
    if (tried.spec->shipped && execution.seen.error == kWatchdogError &&
        watchdog_obstacle(plan, context_.skip_rules.facts)) {
        execution.skip = SkipCause::watchdog;
        execution.seen.outcome = Outcome::not_run;
        execution.seen.reason = "the display's watchdog ended it: " + execution.seen.reason;
    }
    ends_sweep_ = execution.hurt_device &&
                  (execution.seen.outcome != Outcome::fault || !options.safety.allow_faults);
    return execution;
}

Execution WorkerAttempts::execute(const Case& tried, const Job& job, const Plan& plan,
                                  bool timed) const {
    const auto& [supervisor, head, skip_rules, kernels, folder, collectives] = context_;
    if (job.probe == kCollectiveProbe) {
        return collectives->execute(job, timeout_of(tried));
    }
    const std::optional<BuiltCall> built =
        job.call ? std::optional(kernels.build(tried)) : std::nullopt;
    const CallCode code = built ? built->code() : CallCode{};
    Execution execution;
    if (built && !job.injection) {
        Case prepared = tried;
        prepared.job = job;
        execution = run_and_weigh(
            prepared, timed,
            [&](const Case& one, bool is_timed) {
                return run_users_code(one, job, code, is_timed);
            },
            skip_rules.facts);
    } else {
        execution = supervisor.execute({job, timed}, code, plan, timeout_of(tried));
    }
    if (const std::optional<SanitizerTool> tool = head.options.sanitize;
        tool && suits_sanitizer(execution, *tool)) {
        add_sanitizer_run(execution, *tool,
                          supervisor.execute_sanitized({job}, code, *tool, timeout_of(tried)),
                          calls_cublas(plan));
    }
    if (built) {
        record_code(*built, tried, folder, execution);
    } else if (!folder.empty()) {
        save_code(folder, code_stem(tried.id),
                  {{"ptx", execution.ptx}, {"cubin", execution.cubin}});
        save_code(folder, code_stem(tried.id),
                  {execution.kept_code.begin(), execution.kept_code.end()});
    }
    return execution;
}

Execution WorkerAttempts::run_users_code(const Case& one, const Job& first, const CallCode& code,
                                         bool timed) const {
    const DeviceFacts& facts = context_.skip_rules.facts;
    Job job = one.job;
    job.salt = first.salt;
    const Plan plan = make_plan(job, facts);
    if (std::optional<Skip> skip = obstacle(one, plan)) {
        return Execution::skipped(std::move(*skip));
    }
    Execution execution = context_.supervisor.execute({job, timed}, code, plan, timeout_of(one));
    if (!execution.skip && !execution.harness_error) {
        execution.seen.diagnosis = diagnose(plan, job.params, facts, execution.seen);
    }
    return execution;
}

double WorkerAttempts::timeout_of(const Case& tried) const {
    return tried.spec->timeout_s.value_or(context_.head.options.timeout_s.value_or(
        context_.skip_rules.facts.kind == DeviceKind::host ? kHostTimeoutSeconds
                                                           : kGpuTimeoutSeconds));
}

} // namespace culimit
