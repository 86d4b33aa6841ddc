// The steps of a plan that test the compiler with programs, and the details of their results.
#pragma once

#include "model/compiler/program.h"

namespace culimit {

inline constexpr std::string_view kProgramProbe = "program";
inline constexpr std::string_view kProgramsProbe = "programs";

// Of one program that went wrong.
inline constexpr std::string_view kStageDetail = "stage";
inline constexpr std::string_view kPatternDetail = "pattern";
inline constexpr std::string_view kWorkaroundDetail = "workaround";
// Of a batch: how much was checked, and the CPU time inside NVRTC since its thread's last batch.
inline constexpr std::string_view kProgramsDetail = "programs";
inline constexpr std::string_view kOperationsDetail = "operations";
inline constexpr std::string_view kCompilerTimeDetail = "compiler_cpu_ms";
// Each starts the keys of a list: of its programs that went wrong, once they are shrunk, and of the
// operations that cannot be used.
inline constexpr std::string_view kShrunkDetail = "shrunk_";
inline constexpr std::string_view kUnusableDetail = "unusable_";

struct TestProgram {
    compiler::Program program;
    // Whether a failure is compiled again, to find the stage at fault and a workaround.
    bool explains;
    // The result that is spoilt on purpose.
    std::optional<u64> corrupt;
};

// Each operation alone, or random programs.
enum class Drawing { random, alone };

constexpr auto names_of(Drawing /*tag*/) {
    return std::to_array<std::string_view>({"random", "alone"});
}

inline constexpr u64 kOperationsOfBatch = 64;

struct SearchPrograms {
    compiler::Language language;
    Drawing drawing;
    u64 batch;
    // Operations that are not drawn.
    std::vector<std::string> without;
    // Patterns. A program is not shrunk if all its wrong results meet them.
    std::vector<std::string> unshrunk;
};

} // namespace culimit
