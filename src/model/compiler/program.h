// A program that tests the compiler: a list of statements, defined for every input.
#pragma once

#include "model/compiler/operation.h"

#include <optional>

namespace culimit::compiler {

inline constexpr std::size_t kMostStatements = 400;
inline constexpr std::size_t kMostNestedLoops = 2;

// The value of an earlier statement, or else a literal.
struct Operand {
    std::optional<std::size_t> from;
    i128 literal = 0;

    bool operator==(const Operand& other) const = default;
};

struct Statement {
    const Operation* operation;
    // An input or a parameter may go without its one.
    std::vector<Operand> operands;

    Form form() const { return operation->form; }
};

struct Program {
    Language language = Language::cpp;
    std::vector<Statement> statements;

    // Those that compute or steer, and so not its inputs and outputs.
    u64 operations() const;
    // The oldest GPU that can run it.
    int architecture() const;
    bool uses(Space space) const;
    // For each statement, the one that opens the innermost block around it. An `end` lies inside.
    std::vector<std::optional<std::size_t>> blocks() const;
};

struct Flaw {
    // None where it is of the whole program.
    std::optional<std::size_t> statement;
    std::string cause;
};

// None where the program is well formed, as every other function needs it to be.
std::optional<Flaw> first_flaw(const Program& program);

// Only those statements, in that order. An operand whose statement is left out has no value.
Program rearranged(const Program& program, const std::vector<std::size_t>& order);

// Which statements the given ones cannot do without.
std::vector<bool> needed_by(const Program& program, std::vector<bool> wanted);
// Only what the outputs need.
Program pruned(const Program& program);

} // namespace culimit::compiler
