#include "worker/compiler/bench.h"

#include "model/compiler/kernel_source.h"

namespace culimit::compiler {
namespace {

CompilerProcess compiler_with(const Device& device, const Toolkit& toolkit,
                              std::vector<std::string> options) {
    options.insert(options.end(), {std::string(kUnfused), "--device-int128", "-w"});
    return {toolkit, architecture_of(device.facts()), std::move(options)};
}

void launch_all(Module& module, const std::string& kernel, Evaluation& evaluation, u8* memory) {
    const Layout& layout = evaluation.layout;
    u32 one = 1;
    u8 filler = kFiller;
    for (u64 launch = 0; launch < kLaunches; ++launch) {
        u8* own = memory + launch * layout.words * sizeof(u64);
        std::vector<void*> arguments{&own, &one};
        for (u64 at = 0, count = layout.parameters.size(); at < count; ++at) {
            arguments.push_back(&evaluation.parameters[launch * count + at]);
        }
        arguments.insert(arguments.end(), layout.fillers, &filler);
        module.launch(kernel, {{1}, {kThreads}}, arguments.data());
    }
}

} // namespace

Bench::Bench(Device& device, const Toolkit& toolkit)
    : device_(device), compilers_{compiler_with(device, toolkit, {}),
                                  compiler_with(device, toolkit, {std::string(kWithoutPtxas)})} {}

std::vector<Attempt> Bench::test(std::span<const Program> programs, Optimization optimization) {
    if (programs.empty()) {
        return {};
    }
    const CompiledUnit unit =
        compilers_.at(static_cast<std::size_t>(optimization)).compile(unit_source(programs));
    if (unit.outcome == Outcome::ok) {
        return run(programs, unit.image);
    }
    if (programs.size() == 1) {
        return {{unit.outcome, unit.error, unit.reason, all_results(programs.front())}};
    }
    std::vector<Attempt> all = test(programs.first(programs.size() / 2), optimization);
    std::ranges::move(test(programs.subspan(programs.size() / 2), optimization),
                      std::back_inserter(all));
    return all;
}

std::optional<std::pair<std::size_t, Outcome>>
Bench::first_not_compiled(std::span<const Program> programs) {
    const Outcome outcome = compilers_.front().compile(unit_source(programs)).outcome;
    if (outcome == Outcome::ok || programs.size() == 1) {
        return outcome == Outcome::ok ? std::nullopt : std::optional(std::pair(0, outcome));
    }
    // Each crash costs a new process, and so more than many small compilations.
    for (std::size_t at = 0; at < programs.size(); ++at) {
        if (const auto failure = first_not_compiled(programs.subspan(at, 1))) {
            return std::pair(at, failure->second);
        }
    }
    return std::nullopt;
}

std::vector<Attempt> Bench::run(std::span<const Program> programs, const std::string& image) {
    std::vector<Evaluation> evaluations(programs.begin(), programs.end());
    std::vector<std::string> kernels;
    std::vector<u64> words;
    std::vector<u64> starts;
    for (const Evaluation& evaluation : evaluations) {
        kernels.push_back(kernel_name(kernels.size()));
        starts.push_back(words.size());
        words.insert(words.end(), evaluation.memory.begin(), evaluation.memory.end());
    }
    const u64 bytes = checked_multiply(words.size(), sizeof(u64));

    hold_gpu(true);
    if (bytes > memory_bytes_) {
        memory_ = device_.allocate({2 * bytes, sizeof(u64)});
        memory_bytes_ = 2 * bytes;
    }
    device_.write(memory_.data, words.data(), bytes);
    std::unique_ptr<Module> module = device_.load(image, kernels);
    for (std::size_t at = 0; at < programs.size(); ++at) {
        launch_all(*module, kernels[at], evaluations[at], memory_.data + starts[at] * sizeof(u64));
    }
    device_.read(words.data(), memory_.data, bytes);
    module.reset();
    hold_gpu(false);

    std::vector<Attempt> attempts(programs.size());
    for (std::size_t at = 0; at < programs.size(); ++at) {
        const std::span after = std::span(words).subspan(starts[at], evaluations[at].memory.size());
        if (WrongResults wrong = wrong_results(programs[at], evaluations[at], after);
            !wrong.empty()) {
            attempts[at] = {.outcome = Outcome::wrong_result,
                            .wrong = std::move(wrong),
                            .after = {after.begin(), after.end()}};
        }
    }
    return attempts;
}

} // namespace culimit::compiler
