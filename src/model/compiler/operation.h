// The one table of operations: what each means on the host, and how C++ and PTX spell it.
#pragma once

#include "model/compiler/value_type.h"
#include "support/names.h"

#include <cfenv>

namespace culimit::compiler {

enum class Language { cpp, ptx };

constexpr auto names_of(Language /*tag*/) {
    return std::to_array<std::string_view>({"c++", "ptx"});
}

// A program runs as one block of these threads, once for each launch.
inline constexpr u64 kThreads = 128;
inline constexpr u64 kLaunches = 8;
// Each thread of each launch has inputs of its own.
inline constexpr u64 kInputs = kThreads * kLaunches;
inline constexpr u64 kMostOperands = 4;
// No loop has more turns.
inline constexpr i128 kMostTurns = 7;
// Each thread has this much of each space of memory.
inline constexpr u64 kOwnBytes = 32;

// The part that an operation plays in a program.
enum class Form {
    // A function of its operands alone.
    pure,
    // It also reads the values or the memory of other threads, so all of them must reach it.
    collective,
    input,
    parameter,
    thread,
    output,
    variable,
    assignment,
    branch,
    loop,
    loop_exit,
    end,
    load,
    store
};

enum class Space { none, local, shared, global };

// What a meaning is given, for one thread.
struct Arguments {
    // Each as its operand's type has it.
    std::array<i128, kMostOperands> values;
    // The one in the operation's name, or that of one element of a packed operation.
    const Type* type;
    u64 thread;
    // Of a loop.
    i128 turn;
    // The first operand in every thread, and the operation's space with every thread's part.
    const i128* firsts;
    u8* memory;
};

// The exact result, before that is wrapped into its type.
using Meaning = i128 (*)(const Arguments& x);

// In the spellings, $a to $d are the operands, $A to $D the same as unsigned numbers, and $r is the
// result. $1 is a 1 that the compiler cannot see, and $k is that too unless $a is a literal.
struct Operation {
    // Such as "max.s32", of which the stem is "max".
    std::string name;
    const Type* type;
    const Type* result;
    std::vector<const Type*> operands;
    // An expression, unless it has $r or no result. Each is empty where the language lacks it.
    std::string cpp;
    std::string ptx;
    Meaning meaning;
    // Operations that a program takes up or leaves out together.
    std::string_view family;
    Form form = Form::pure;
    Space space = Space::none;
    // Of a packed operation, whose meaning is that of each element.
    const Type* element = nullptr;
    int rounding = FE_TONEAREST;
    // The oldest GPU that has it, such as 80.
    int architecture = 0;
    // It is undefined where its exact result does not fit, so no program has it.
    bool is_partial = false;
    // Its PTX takes no literal operand.
    bool needs_registers = false;
    // What a loop's PTX ends each turn with.
    std::string ptx_step;

    std::string_view stem() const { return std::string_view(name).substr(0, name.find('.')); }
    const std::string& spelling(Language language) const {
        return language == Language::cpp ? cpp : ptx;
    }
    bool has_value() const { return result != &kNone; }
    bool opens_block() const { return form == Form::branch || form == Form::loop; }
    // Its value comes from outside the program, and its operand is the value in the first launch.
    bool is_given() const { return form == Form::input || form == Form::parameter; }
    bool is_usable(Language language, int on_architecture) const {
        return !is_partial && !spelling(language).empty() && architecture <= on_architecture;
    }
};

using Operations = std::vector<const Operation*>;

const std::vector<Operation>& all_operations();

// For a name in culimit's own code. Throws std::logic_error.
const Operation& operation_named(std::string_view name);

// Null where there is none.
const Operation* find_operation(std::string_view name);
const Operation* find_operation(std::string_view stem, const Type& type);

} // namespace culimit::compiler
