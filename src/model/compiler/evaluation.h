// A program worked out on the host, for every input: what its kernel reads, and what it must write.
#pragma once

#include "model/compiler/program.h"

#include <bitset>
#include <span>

namespace culimit::compiler {

using Inputs = std::bitset<kInputs>;

inline Inputs inputs_of_launch(u64 launch) {
    return ~Inputs() >> (kInputs - kThreads) << launch * kThreads;
}

// What was so of a statement's result, in some turn. `least` is the sign bit alone.
enum class Mark { wraps, least, nan, zero, negative };

constexpr auto names_of(Mark /*tag*/) {
    return std::to_array<std::string_view>({"wraps", "least", "nan", "zero", "negative"});
}

// The memory of one launch is in rows, with a word for each thread. Each input and output has a
// row, and the threads' global memory follows.
struct Layout {
    explicit Layout(const Program& program);

    // By statement: the row of an input or an output, or the position of a parameter.
    std::vector<u64> places;
    u64 rows = 0;
    // Their statements. The widest come first, so that no padding lies between them.
    std::vector<std::size_t> parameters;
    // So many bytes of kFiller follow a narrow last one. A read past it then finds the same in
    // every run, and no zeros.
    u64 fillers = 0;
    u64 words = 0;

    u64 word_of(std::size_t statement, u64 input) const {
        return input / kThreads * words + places[statement] * kThreads + input % kThreads;
    }
};

inline constexpr u8 kFiller = 90;

// What global memory starts with, as C++ too.
inline constexpr std::string_view kGlobalByte = "at * 37 + 11";
inline u8 global_byte(u64 at) {
    return static_cast<u8>(at * 37 + 11);
}

class Evaluation {
public:
    // Only one that `traces` has values and marks.
    explicit Evaluation(const Program& program, bool traces = false);

    Layout layout;
    // Of all launches, with every bit of each output wrong.
    std::vector<u64> memory;
    // Those of each launch in turn.
    std::vector<u64> parameters;
    // By statement. A value is the last that it had.
    std::vector<std::vector<i128>> values;
    std::vector<std::array<Inputs, names_of(Mark{}).size()>> marks;

    // Both are of an output. `after` is the memory once the kernel has run.
    i128 answer(std::size_t output, u64 input) const;
    i128 result(std::size_t output, u64 input, std::span<const u64> after) const;
    Inputs wrong_in(std::size_t output, std::span<const u64> after) const;

private:
    std::vector<const Type*> output_types_;
};

} // namespace culimit::compiler
