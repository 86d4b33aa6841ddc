// Compiles programs, runs them on the GPU, and holds their results against the host's.
#pragma once

#include "model/compiler/wrong_results.h"
#include "worker/compiler/compiler_process.h"
#include "worker/device.h"

namespace culimit::compiler {

// What came of one program.
struct Attempt {
    Outcome outcome = Outcome::ok;
    // Of one that was not compiled, and then every result counts as wrong.
    std::string error;
    std::string reason;
    WrongResults wrong;
    // The memory that its kernel left.
    std::vector<u64> after;
};

enum class Optimization { full, without_ptxas };

class Bench {
public:
    Bench(Device& device, const Toolkit& toolkit);

    // All go into one compilation, which is split where it fails. Throws DeviceError and
    // CannotTest.
    std::vector<Attempt> test(std::span<const Program> programs,
                              Optimization optimization = Optimization::full);

    // Only compiles them, and gives the position and the outcome of the first that fails.
    std::optional<std::pair<std::size_t, Outcome>>
    first_not_compiled(std::span<const Program> programs);

    // What NVRTC has taken since this was last asked.
    double take_compiler_cpu_s() {
        return std::exchange(compilers_[0].cpu_s, 0) + std::exchange(compilers_[1].cpu_s, 0);
    }

    // It is told when the GPU is wanted, and when it is no longer, unless that has failed.
    std::function<void(bool is_wanted)> hold_gpu;

private:
    std::vector<Attempt> run(std::span<const Program> programs, const std::string& image);

    Device& device_;
    std::array<CompilerProcess, 2> compilers_;
    Allocation memory_;
    u64 memory_bytes_ = 0;
};

inline constexpr std::string_view kWithoutPtxas = "-Xptxas=-O0";

} // namespace culimit::compiler
