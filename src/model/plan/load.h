// Sustained work, as data: a test of memory, a test of links, a consensus, or a burn, which may
// take turns with the first or the last.
#pragma once

#include "kernels/circulant.cuh"
#include "kernels/word_pattern.cuh"
#include "model/plan/consensus.h"
#include "model/plan/library_call.h"

#include <optional>

namespace culimit {

enum class MemoryPattern { address, inversions, walking_bits, random, block_move, hold, all };

constexpr auto names_of(MemoryPattern /*tag*/) {
    return std::to_array<std::string_view>(
        {"address", "inversions", "walking_bits", "random", "block_move", "hold", "all"});
}

enum class SmStorage { shared, registers };

constexpr auto names_of(SmStorage /*tag*/) {
    return std::to_array<std::string_view>({"shared", "registers"});
}

// The data reaches the memory by way of each SM's own storage.
struct SmTest {
    SmStorage storage;
    u32 words_per_block;
    // The SM on which each block ran.
    BufferId sms;
};

struct MemoryTest {
    BufferId buffer;
    // Of 8 bytes; an even number.
    i64 words;
    MemoryPattern pattern;
    double hold_s;
    u64 salt;
    std::optional<SmTest> sm = std::nullopt;
};

enum class FarEnd { host, peers };

constexpr auto names_of(FarEnd /*tag*/) {
    return std::to_array<std::string_view>({"host", "peers"});
}

// New data goes out from `sent`, comes back into `returned`, and is checked there.
struct LinkTest {
    FarEnd to;
    BufferId sent;
    BufferId returned;
    // Pinned, where the far end is the host.
    std::optional<BufferId> on_host;
    i64 words;
    u64 salt;
};

enum class BurnType { f32, f64, tf32, f16, bf16, fp8 };

constexpr auto names_of(BurnType /*tag*/) {
    return std::to_array<std::string_view>({"f32", "f64", "tf32", "f16", "bf16", "fp8"});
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
    // For each tile of the result, the SM on which culimit's own kernel made it.
    BufferId tile_makers = 0;
    // For the engine cublas: the calls that make and destroy its objects, and a product for each
    // scale.
    std::vector<LibraryCall> set_up;
    std::vector<LibraryCall> products;
};

struct Load {
    std::optional<MemoryTest> memory;
    std::optional<Burn> burn;
    // It goes on until it has done both.
    u64 passes;
    double seconds;
    // The element of `output` that is corrupted once on purpose.
    std::optional<u64> corrupt;
    std::optional<LinkTest> link = std::nullopt;
    std::optional<Consensus> consensus = std::nullopt;

    BufferId output() const {
        return burn ? burn->c : link ? link->returned : memory.value().buffer;
    }
};

} // namespace culimit
