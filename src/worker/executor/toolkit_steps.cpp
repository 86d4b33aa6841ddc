// The steps of a plan that call on the toolkit: its libraries and its compiler.
#include "model/user_kernel/formulas.h"
#include "worker/executor/plan_run.h"
#include "worker/executor/trial_run.h"

namespace culimit {
namespace {

// The compiler's refusal is an outcome.
CompiledCode compile_under_test(const SourceUnit& unit, const Nvrtc& nvrtc,
                                const DeviceFacts& facts) {
    try {
        return nvrtc.compile(unit, architecture_of(facts));
    } catch (const CompileError& error) {
        throw DeviceError(DeviceError::Kind::refused, error.name,
                          formatted("NVRTC, which said \"{}\",", error.log));
    }
}

} // namespace

void* PlanRun::workspace(u64 bytes) {
    const u64 total = checked_add(footprint_of(plan_).total, bytes);
    if (plan_.memory_limit && total > *plan_.memory_limit) {
        throw OverLimit(
            formatted("needs {} of memory with the library's workspace, and the safety limit is {}",
                      human_bytes(total), human_bytes(*plan_.memory_limit)));
    }
    return allocations_.emplace_back(libraries_.workspace(device_, bytes)).data;
}

const CallSite& PlanRun::call_site_of(std::string_view library) {
    breadcrumb_.enter(formatted("starting lib{}", library), Site::host_code, false);
    Library& loaded = libraries_.load(library);
    loaded.handle();
    return call_site_.emplace(
        CallSite{loaded, allocations_, [this](u64 bytes) { return workspace(bytes); }, details_});
}

void PlanRun::perform(const LibraryCall& call) {
    const CallSite& site = call_site_of(call.library());
    begin(formatted("preparing the call of lib{}", call.library()), Site::host_code);
    Work work =
        std::visit([&](const auto& routine) { return prepare(routine, site); }, call.routine);
    run_timed({std::get<std::string>(*find_named(details_, "call")), std::move(work)});
}

// Anew for each case, so that none finds what another left in the kernel's own variables.
void PlanRun::load_users_code() {
    breadcrumb_.enter("loading the kernel and its formulas", Site::host_code, false);
    checker_.use_formulas(code_.formulas, formula_kernels(plan_.call.value()));
    module_ = device_.load(code_.kernel, {code_.symbol});
}

void PlanRun::perform(const Compile& compile) {
    breadcrumb_.enter("loading the compiler", Site::host_code, false);
    const Nvrtc& nvrtc = libraries_.nvrtc();
    begin("compiling the kernel", Site::host_code);
    const std::string source =
        "#include \"through_shared.cuh\"\nusing namespace culimit;\n" + compile.source;
    compiled_ =
        compile_under_test(with_embedded_headers("resource.cu", source), nvrtc, device_.facts());
    begin("loading the kernel", Site::host_code);
    module_ = device_.load(compiled_.image(), {compile.kernel});
}

void PlanRun::perform(const RunTrial& run) {
    breadcrumb_.enter("preparing the trial", Site::host_code, false);
    const Nvrtc& nvrtc = libraries_.nvrtc();
    const TrialProgram& program = trial_.emplace(run.trial);
    begin("compiling the trial", Site::host_code);
    compiled_ = compile_under_test({"trial.cu", program.source()}, nvrtc, device_.facts());
    module_ = device_.load(compiled_.image(), {kTrialKernel});
    begin("running the trial", Site::device);
    launch_trial(program,
                 {allocations_[run.operands].data, allocations_[run.defined].data,
                  allocations_[run.results].data},
                 device_, *module_);
}

void PlanRun::perform(const VerifyTrial& verify) {
    begin("reading the trial's results", Site::device);
    const TrialProgram& program = trial_.value();
    std::vector<u64> results(verify.count);
    device_.read(results.data(), allocations_[verify.results].data, results.size() * sizeof(u64));
    checks_.count_output(
        static_cast<u64>(std::count(program.defined().begin(), program.defined().end(), 1)),
        examine_trial(program, results));
}

} // namespace culimit
