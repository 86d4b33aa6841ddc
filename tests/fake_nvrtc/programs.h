// How the stand-in for NVRTC treats the programs that test the compiler. FAKE_MISCOMPILE plants
// bugs:
//   sum_in_max   a min or max whose first operand is a sum loses its lowest bit
//   crash        it crashes on the abs of a negation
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

// `made_by` has the expression of each earlier value of the kernel.
inline std::string with_planted_bugs(const std::string& expression,
                                     std::map<std::string, std::string>& made_by) {
    static const std::regex extreme(R"(m..\((?:\([a-z ]+\))?(v\d+), .*)");
    static const std::regex magnitude(R"((?:\([a-z ]+\))?(v\d+) < 0 \? -.*)");
    static const std::regex sum(R"([a-z ()]*v\d+ \+ [^+*]*)");
    std::smatch parts;
    if (is_planted("sum_in_max") && std::regex_match(expression, parts, extreme) &&
        std::regex_match(made_by[parts[1]], sum)) {
        return expression + " & ~1";
    }
    if (is_planted("crash") && std::regex_match(expression, parts, magnitude) &&
        made_by[parts[1]].starts_with('-')) {
        std::abort();
    }
    return expression;
}

// For the host's compiler, with a function for each kernel that the fake driver can call.
inline std::string host_source_of(const std::string& unit, bool optimizes) {
    static const std::regex definition(R"(( +[a-z ]+ )(v\d+) = (.*);)");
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
        } else if (optimizes && std::regex_match(line, parts, definition)) {
            line = parts.str(1) + parts.str(2) + " = " +
                   with_planted_bugs(made_by[parts[2]] = parts[3], made_by) + ';';
        } else if (is_planted("endless") && line.find(" for (") != std::string::npos) {
            line = line.substr(0, line.find(';') + 1) + line.substr(line.rfind(';'));
        }
        waits |= line.find("sync") != std::string::npos;
        source += line + '\n';
        if (line == "}") {
            source.append("extern \"C\" void run_").append(kernel);
            source.append("(void*, void** arguments, u64, u64) { run_program(").append(kernel);
            source.append(waits ? ", arguments, true); }\n" : ", arguments, false); }\n");
        }
    }
    return source;
}

} // namespace fake
