#include "worker/compiler/compiler_process.h"

#include "support/programs.h"
#include "worker/protocol.h"
#include "worker/toolkit/nvrtc.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <ctime>

namespace culimit {

namespace {

// Each batch takes and frees megabytes, and new pages are slow in a virtual machine.
void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 32 * kMiB);
    mallopt(M_TRIM_THRESHOLD, 256 * kMiB);
}

} // namespace

CompiledUnit CompilerProcess::compile(std::string source) {
    // A batch takes half a second. This is less than a hunt waits for its worker.
    constexpr double kLongestSeconds = 15;
    if (!process_) {
        keep_freed_memory();
        process_.emplace().tell({to_json_text(
            WorkerSetup{.purpose = Purpose::keep_compiling,
                        .toolkit = toolkit_,
                        .request = CompileRequest{{.options = options_}, {}, architecture_}})});
    }
    if (std::optional<Message> answer =
            process_->ask({"unit", std::move(source)}, kLongestSeconds, [] {})) {
        auto unit = from_json_text<CompiledUnit>(answer->text);
        if (unit.is_unusable) {
            throw CannotTest(unit.reason);
        }
        unit.image = std::move(answer->attachment);
        cpu_s += unit.cpu_s;
        return unit;
    }
    const WorkerEnd end = process_->end();
    process_.reset();
    if (end.timed_out) {
        return {Outcome::timeout, "",
                "the compiler did not finish within " + human_seconds(kLongestSeconds)};
    }
    if (WIFSIGNALED(end.status) && WTERMSIG(end.status) == SIGKILL) {
        throw CannotTest("the compiler was killed from outside, perhaps for lack of host memory");
    }
    const std::string error = WIFSIGNALED(end.status)
                                  ? signal_name(WTERMSIG(end.status))
                                  : formatted("exit status {}", WEXITSTATUS(end.status));
    return {Outcome::crash, error, "the compiler crashed with " + error};
}

void serve_compilations(const WorkerSetup& setup, Channel& channel) {
    // Whatever feeds the GPU comes first.
    setpriority(PRIO_PROCESS, 0, 5);
    keep_freed_memory();
    const CompileRequest& request = setup.request.value();
    std::optional<Nvrtc> nvrtc;
    while (std::optional<Message> message = channel.receive(false)) {
        const std::clock_t start = std::clock();
        CompiledUnit unit;
        try {
            const Nvrtc& loaded = nvrtc ? *nvrtc : nvrtc.emplace(*setup.toolkit->library("nvrtc"));
            SourceUnit source{
                "programs.cu", std::move(message->attachment), {}, request.program.options};
            if (loaded.is_at_least(12, 4)) {
                // It then declares less, which saves an eighth of a small program's time.
                add_missing(source.options, {"--minimal", "--builtin-move-forward=false",
                                             "--builtin-initializer-list=false"});
            }
            unit.image = loaded.compile(source, request.architecture).image();
        } catch (const CompileError& error) {
            unit = {Outcome::refused, error.name,
                    formatted("the compiler refused it, and said \"{}\"",
                              error.log.substr(0, error.log.find('\n')))};
        } catch (const CannotTest& error) {
            unit = {.reason = error.what(), .is_unusable = true};
        }
        unit.cpu_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        channel.send(to_json_text(unit), unit.image);
    }
}

} // namespace culimit
