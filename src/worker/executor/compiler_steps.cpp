// The steps of a plan that run code which the toolkit's compiler has made.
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

void PlanRun::perform(const Compile& compile) {
    breadcrumb_.enter("loading the compiler", Site::host_code, false);
    const Nvrtc& nvrtc = libraries_.nvrtc();
    begin("compiling the kernel", Site::host_code);
    const std::string source =
        "#include \"through_shared.cuh\"\nusing namespace culimit;\n" + compile.source;
    compiled_ =
        compile_under_test(with_embedded_headers("resource.cu", source), nvrtc, device_.facts());
    begin("loading the kernel", Site::host_code);
    compiled_modules_.push_back(device_.load(compiled_.image(), {compile.kernel}));
}

void PlanRun::perform(const RunTrial& run) {
    breadcrumb_.enter("preparing the trial", Site::host_code, false);
    const Nvrtc& nvrtc = libraries_.nvrtc();
    const TrialProgram& program = trial_.emplace(run.trial);
    begin("compiling the trial", Site::host_code);
    compiled_ = compile_under_test({"trial.cu", program.source()}, nvrtc, device_.facts());
    compiled_modules_.push_back(device_.load(compiled_.image(), {kTrialKernel}));
    begin("running the trial", Site::device);
    launch_trial(program,
                 {allocations_[run.operands].data, allocations_[run.defined].data,
                  allocations_[run.results].data},
                 device_, *compiled_modules_.back());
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
