// How the stand-in for NVRTC treats the programs that test the compiler. FAKE_MISCOMPILE plants
// bugs:
//   lost_sign    max(-a, b) of ints is max(a, b)
//   narrow_shift a ^ (b << n) of ints loses its top bit
//   crash        it crashes on the abs of a product of ints
//   wrong_alone  __brev gives its operand
//   endless      no loop takes its first exit
#pragma once

#include "support/environment_variable.h"

#include <map>
#include <regex>
#include <sstream>

namespace fake {

inline bool is_planted(std::string_view bug) {
    return culimit::environment_variable("FAKE_MISCOMPILE").find(bug) != std::string::npos;
}

// `made_by` has the expression of each earlier int of the kernel.
inline std::string with_planted_bugs(const std::string& expression,
                                     std::map<std::string, std::string>& made_by) {
    static const std::regex maximum(R"(max\((v\d+), (.*))");
    static const std::regex either(R"(\S+ \^ (v\d+))");
    static const std::regex magnitude(R"((v\d+) < 0 \? -.*)");
    std::smatch parts;
    if (is_planted("lost_sign") && std::regex_match(expression, parts, maximum) &&
        made_by[parts[1]].starts_with("-(unsigned)v")) {
        return "max((int)" + made_by[parts[1]].substr(1) + ", " + parts.str(2);
    }
    if (is_planted("narrow_shift") && std::regex_match(expression, parts, either) &&
        made_by[parts[1]].find(" << ") != std::string::npos) {
        return "(" + expression + ") & 0x7fffffff";
    }
    if (is_planted("crash") && std::regex_match(expression, parts, magnitude) &&
        made_by[parts[1]].starts_with("1u * ")) {
        std::abort();
    }
    return expression;
}

// For the host's compiler, with a function for each kernel that the fake driver can call.
inline std::string host_source_of(const std::string& unit, bool optimizes) {
    static const std::regex of_int(R"(( +int )(v\d+) = (.*);)");
    std::string source = is_planted("wrong_alone") ? "#define __brev(a) (a)\n" : "";
    std::map<std::string, std::string> made_by;
    std::string kernel;
    bool waits = false;
    std::istringstream lines(unit);
    for (std::string line; std::getline(lines, line);) {
        std::smatch parts;
        if (line.starts_with("extern")) {
            kernel = line.substr(line.find("program_"), line.find('(') - line.find("program_"));
            made_by.clear();
            waits = false;
        } else if (optimizes && std::regex_match(line, parts, of_int)) {
            line = parts.str(1) + parts.str(2) + " = " +
                   with_planted_bugs(made_by[parts[2]] = parts[3], made_by) + ';';
        } else if (is_planted("endless") && line.find(" for (") != std::string::npos) {
            line = line.substr(0, line.find(';') + 1) + line.substr(line.rfind(';'));
        }
        waits |= line.find("sync") != std::string::npos;
        source += line + '\n';
        if (line == "}") {
            source += "extern \"C\" void run_" + kernel + "(void*, void** arguments, u64, u64) { " +
                      "run_program(" + kernel + ", arguments, " + (waits ? "1" : "0") + "); }\n";
        }
    }
    return source;
}

} // namespace fake
