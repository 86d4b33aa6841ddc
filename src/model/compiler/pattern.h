// What a program must hold to meet a miscompile, such as "min|max.32(neg[least])".
#pragma once

#include "model/compiler/evaluation.h"

namespace culimit::compiler {

struct Pattern {
    // One statement.
    struct Node {
        // One of each list must fit, where a * at the end stands for any rest. A type is also named
        // by its width.
        std::vector<std::string> stems;
        std::vector<std::string> types;
        std::vector<Mark> marks;
        // It has a constant operand whose bits are at least this number.
        std::optional<u64> least_literal;
        // It need not be an operand of its parent, but only lead to one.
        bool is_distant = false;
        // Each must be one of its operands.
        std::vector<Node> operands;
    };

    // All must be there, and at least one must lead to the output.
    std::vector<Node> parts;
};

// Throws ValueError.
Pattern parse_pattern(std::string_view text);

// Throws ValueError where a name fits no operation, as after a slip of the pen.
void check_names(const Pattern& pattern);

// A quick first look: whether the program has all the operations that it names.
bool could_meet(const Pattern& pattern, const Program& program);

// The inputs for which that output depends on one of the patterns. The evaluation has a trace.
Inputs inputs_meeting(const std::vector<Pattern>& patterns, const Program& program,
                      const Evaluation& evaluation, std::size_t output);

// Of a program that has been shrunk: its operations, and what is rare and yet so of all those
// inputs.
std::string pattern_of(const Program& program, const Evaluation& evaluation, const Inputs& wrong);

} // namespace culimit::compiler
