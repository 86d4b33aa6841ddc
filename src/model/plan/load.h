// Sustained work, as data: a test of memory, a burn, or both by turns.
#pragma once

#include "kernels/circulant.cuh"
#include "kernels/word_pattern.cuh"
#include "model/plan/library_call.h"

#include <optional>

namespace culimit {

enum class MemoryPattern { address, inversions, walking_bits, random, block_move, hold, all };

constexpr auto names_of(MemoryPattern /*tag*/) {
    return std::to_array<std::string_view>(
        {"address", "inversions", "walking_bits", "random", "block_move", "hold", "all"});
}

struct MemoryTest {
    BufferId buffer;
    // Of 8 bytes; an even number.
    i64 words;
    MemoryPattern pattern;
    double hold_s;
    u64 salt;
};

enum class BurnType { f32, f64, tf32, f16, bf16 };

constexpr auto names_of(BurnType /*tag*/) {
    return std::to_array<std::string_view>({"f32", "f64", "tf32", "f16", "bf16"});
}

enum class Engine { either, cublas, own };

constexpr auto names_of(Engine /*tag*/) {
    return std::to_array<std::string_view>({"auto", "cublas", "own"});
}

struct Burn {
    BurnType type;
    Engine engine;
    Circulant product;
    u64 salt;
    // It works and rests for this long in turn; with 0 it never rests.
    double pulse_s;
    BufferId a = 0;
    BufferId b = 0;
    BufferId c = 0;
    // The two sequences, and their correlations.
    BufferId sequences = 0;
    BufferId answers = 0;
    // For the engine cublas: its handle, and a product for each scale.
    LibraryCall create_handle;
    std::vector<LibraryCall> products;
};

struct Load {
    std::optional<MemoryTest> memory;
    std::optional<Burn> burn;
    // It goes on until it has done both.
    u64 passes;
    double seconds;
    // The element of the burn's result, or else of the memory, that is corrupted once on purpose.
    std::optional<u64> corrupt;
};

} // namespace culimit
