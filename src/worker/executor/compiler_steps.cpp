#include "worker/executor/compiler_steps.h"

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

void CompilerSteps::perform(const Compile& compile) {
    state_.breadcrumb.enter("loading the compiler", Site::host_code, false);
    const Nvrtc& nvrtc = libraries_.nvrtc();
    state_.begin("compiling the kernel", Site::host_code);
    const std::string source =
        "#include \"through_shared.cuh\"\nusing namespace culimit;\n" + compile.source;
    compiled_ = compile_under_test(with_embedded_headers("resource.cu", source), nvrtc,
                                   state_.device.facts());
    state_.begin("loading the kernel", Site::host_code);
    compiled_modules_.push_back(state_.device.load(compiled_.image(), {compile.kernel}));
}

void CompilerSteps::perform(const RunTrial& run) {
    state_.breadcrumb.enter("preparing the trial", Site::host_code, false);
    const Nvrtc& nvrtc = libraries_.nvrtc();
    const TrialProgram& program = trial_.emplace(run.trial);
    state_.begin("compiling the trial", Site::host_code);
    compiled_ = compile_under_test({"trial.cu", program.source()}, nvrtc, state_.device.facts());
    compiled_modules_.push_back(state_.device.load(compiled_.image(), {kTrialKernel}));
    state_.begin("running the trial", Site::device);
    launch_trial(program,
                 {state_.buffers.allocations[run.operands].data,
                  state_.buffers.allocations[run.defined].data,
                  state_.buffers.allocations[run.results].data},
                 state_.device, *compiled_modules_.back());
}

void CompilerSteps::perform(const VerifyTrial& verify) {
    state_.begin("reading the trial's results", Site::device);
    const TrialProgram& program = trial_.value();
    std::vector<u64> results(verify.count);
    state_.device.read(results.data(), state_.buffers.allocations[verify.results].data,
                       results.size() * sizeof(u64));
    state_.checks.count_output(
        static_cast<u64>(std::count(program.defined().begin(), program.defined().end(), 1)),
        examine_trial(program, results));
}

} // namespace culimit
