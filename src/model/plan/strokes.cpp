#include "model/plan/strokes.h"

#include "kernels/span.cuh"
#include "model/data/patterns.h"

namespace culimit {
namespace {

constexpr u64 kOnes = ~u64{0};
constexpr u64 kInEachByte = kOnes / 0xff;

Motif inverse(Motif motif) {
    motif.flip = ~motif.flip;
    return motif;
}

Sweep write(i64 first, i64 end, const Motif& next) {
    return {.first = first, .end = end, .writes = true, .next = next};
}

Sweep check(i64 first, i64 end, const Motif& held) {
    return {.first = first, .end = end, .checks = true, .held = held};
}

Sweep rewrite(i64 first, i64 end, const Motif& held, const Motif& next, bool descending = false) {
    return {first, end, true, held, true, next, descending};
}

// Writes the first, replaces each by the next, upwards and downwards in turn, and checks the last.
std::vector<Stroke> in_turn(i64 words, const std::vector<Motif>& motifs) {
    std::vector<Stroke> strokes{write(0, words, motifs.front())};
    for (std::size_t at = 1; at < motifs.size(); ++at) {
        strokes.emplace_back(rewrite(0, words, motifs[at - 1], motifs[at], at % 2 == 0));
    }
    strokes.emplace_back(check(0, words, motifs.back()));
    return strokes;
}

// Solid, then stripes that tell each two bits of a word apart, then any.
Motif background(u64 pass, u64 salt) {
    constexpr u64 kStripes = 6;
    return {.flip = pass == 0          ? 0
                    : pass <= kStripes ? kOnes / ((u64{1} << (u64{1} << (pass - 1))) + 1)
                                       : salt};
}

// Each bit is once the only one set in its byte, and once the only one clear.
std::vector<Motif> walk() {
    std::vector<Motif> motifs;
    for (u64 step = 0; step < 8; ++step) {
        const Motif ones{.salt = step, .walkers = kInEachByte};
        motifs.insert(motifs.end(), {ones, inverse(ones)});
    }
    return motifs;
}

// The lower half is copied over the upper, and then back; each target holds the complement first.
std::vector<Stroke> block_moves(i64 words, const Motif& data) {
    const i64 half = words / 4 * 2;
    const i64 upper = words - half;
    Motif moved = data;
    moved.salt -= static_cast<u64>(upper);
    return {write(0, upper, data), write(upper, words, inverse(moved)),
            Move{0, upper, half},  rewrite(0, half, data, inverse(data)),
            Move{upper, 0, half},  check(upper, words, moved),
            check(0, upper, data)};
}

std::vector<Stroke> strokes_of(MemoryPattern pattern, const MemoryTest& test, u64 pass,
                               u64 address) {
    const i64 words = test.words;
    const u64 salt = derive_salt(test.salt + pass, name_of(pattern));
    const Motif random{.salt = salt, .keep = kOnes};
    const Motif own{.address = address, .stride = 8};
    const Motif plain = background(pass, salt);
    switch (pattern) {
    case MemoryPattern::address:
        return in_turn(words, {own, inverse(own)});
    case MemoryPattern::inversions:
        return in_turn(words, {plain, inverse(plain), plain});
    case MemoryPattern::walking_bits:
        return in_turn(words, walk());
    case MemoryPattern::block_move:
        return block_moves(words, random);
    case MemoryPattern::hold:
        return {write(0, words, random), Hold{test.hold_s},
                rewrite(0, words, random, inverse(random)), Hold{test.hold_s},
                check(0, words, inverse(random))};
    default:
        return in_turn(words, {random, inverse(random), random, inverse(random)});
    }
}

} // namespace

std::vector<Exercise> exercises_of(const MemoryTest& test, u64 pass, u64 address) {
    std::vector<Exercise> exercises;
    for (int number = 0; number < static_cast<int>(MemoryPattern::all); ++number) {
        const auto pattern = static_cast<MemoryPattern>(number);
        if (test.pattern == pattern || test.pattern == MemoryPattern::all) {
            exercises.push_back({pattern, strokes_of(pattern, test, pass, address)});
        }
    }
    return exercises;
}

LaunchShape shape_of(const Sweep& sweep) {
    return linear_launch(
        ceil_div(static_cast<u64>(sweep.end - sweep.first), 2 * kSweepChunksPerThread), kSpanBlock);
}

} // namespace culimit
