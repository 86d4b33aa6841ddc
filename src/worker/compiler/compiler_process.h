// NVRTC in a process of its own. Its crash then costs one compilation, and several can work at
// once, which its threads cannot.
#pragma once

#include "model/result/outcome.h"
#include "worker/toolkit/toolkit.h"
#include "worker/worker_process.h"

namespace culimit {

struct CompiledUnit {
    // A refusal, a crash or a time-out leaves no image.
    Outcome outcome = Outcome::ok;
    // The compiler's error, or its signal, and what it said.
    std::string error;
    std::string reason;
    // It cannot compile anything for this GPU.
    bool is_unusable = false;
    double cpu_s = 0;
    // It travels as an attachment.
    std::string image;

    static void fields(auto& self, auto&& visit) {
        visit("outcome", self.outcome);
        visit("error", self.error);
        visit("reason", self.reason);
        visit("is_unusable", self.is_unusable);
        visit("cpu_s", self.cpu_s);
    }
};

class CompilerProcess {
public:
    // Each process keeps to one set of options, since in some versions a compilation without
    // optimization spoils those that follow it.
    CompilerProcess(Toolkit toolkit, int architecture, std::vector<std::string> options)
        : toolkit_(std::move(toolkit)), architecture_(architecture), options_(std::move(options)) {}

    // The process starts when it is needed. Throws CannotTest.
    CompiledUnit compile(std::string source);

    // What NVRTC has taken so far.
    double cpu_s = 0;

private:
    Toolkit toolkit_;
    int architecture_;
    std::vector<std::string> options_;
    std::optional<WorkerProcess> process_;
};

struct WorkerSetup;

// That process's side.
void serve_compilations(const WorkerSetup& setup, Channel& channel);

} // namespace culimit
