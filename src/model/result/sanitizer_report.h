// What compute-sanitizer said of one case.
#pragma once

#include "support/names.h"

#include <optional>

namespace culimit {

enum class SanitizerTool { memcheck, racecheck, initcheck, synccheck };

constexpr auto names_of(SanitizerTool /*tag*/) {
    return std::to_array<std::string_view>({"memcheck", "racecheck", "initcheck", "synccheck"});
}

// The records of one kind at one line of source.
struct SanitizerFinding {
    // Such as "Invalid __global__ write of size 4 bytes".
    std::string what;
    std::string file;
    std::optional<u64> line;
    u64 printed = 0;
    // The first of them, whole.
    std::vector<std::string> record;

    // Such as " at scale.cu:12"; empty where the code has no line information.
    std::string place() const { return line ? formatted(" at {}:{}", file, *line) : ""; }

    static void fields(auto& self, auto&& visit) {
        visit("what", self.what);
        visit("file", self.file);
        visit("line", self.line);
        visit("printed", self.printed);
        visit("record", self.record);
    }
};

struct SanitizerReport {
    SanitizerTool tool = SanitizerTool::memcheck;
    bool checked = false;
    // By its own summary; it prints only the first.
    std::optional<u64> errors;
    std::vector<SanitizerFinding> findings;
    // Those that look like the false positives in NVIDIA's release notes. They are no findings.
    std::vector<SanitizerFinding> false_positives;
    // What it said of itself, such as that it does not support the GPU.
    std::vector<std::string> problems;
    // Whether the case's own checks had seen nothing wrong.
    std::optional<bool> alone;

    static void fields(auto& self, auto&& visit) {
        visit("tool", self.tool);
        visit("checked", self.checked);
        visit("errors", self.errors);
        visit("findings", self.findings);
        visit("false_positives", self.false_positives);
        visit("problems", self.problems);
        visit("alone", self.alone);
    }
};

} // namespace culimit
