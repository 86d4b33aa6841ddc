// What a program must hold to meet a miscompile, such as "min|max.32(neg[least])".
#pragma once

#include "model/compiler/evaluation.h"

namespace culimit::compiler {

struct Pattern {
    // One statement.
    struct Node {
        // Each list has globs, of which one must fit. A type is also named by its width.
        std::vector<std::string> stems;
        std::vector<std::string> types;
        std::vector<Mark> marks;
        bool has_literal = false;
        // It need not be an operand of its parent, but only lead to one.
        bool is_distant = false;
        // Each must be one of its operands.
        std::vector<Node> operands;
    };

    // All must be there, in any place.
    std::vector<Node> parts;
};

// Throws ValueError.
Pattern parse_pattern(std::string_view text);

// Throws ValueError where a name fits no operation, as after a slip of the pen.
void check_names(const Pattern& pattern);

// The inputs for which that output depends on one of the patterns. The evaluation has a trace.
Inputs inputs_meeting(const std::vector<Pattern>& patterns, const Program& program,
                      const Evaluation& evaluation, std::size_t output);

// Of a program that has been shrunk: its operations, and what is rare and yet so of all those inputs.
std::string pattern_of(const Program& program, const Evaluation& evaluation, const Inputs& wrong);

} // namespace culimit::compiler
