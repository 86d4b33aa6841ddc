// Stand-ins for the kernels that a CPU cannot run, or runs too slowly.
#include "fake_kernels.h"

#include "fake.h"
#include "kernels/circulant.cuh"
#include "kernels/consensus.cuh"
#include "kernels/encoding.cuh"
#include "kernels/span.cuh"
#include "kernels/tally.cuh"
#include "kernels/word_pattern.cuh"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <thread>

using namespace culimit;

namespace {

template <class Value> Value argument_at(void** arguments, int position) {
    return *static_cast<Value*>(arguments[position]);
}

// Each line's terms are neighbours.
std::vector<double> tile_of(const u8* matrix, u64 tile, u64 terms, Encoding encoding) {
    std::vector<double> values(kBurnTile * terms);
    for (u64 at = 0; at < values.size(); ++at) {
        u64 bits = 0;
        std::memcpy(&bits, matrix + (tile * values.size() + at) * encoding.bytes, encoding.bytes);
        values[at] = decode_real(bits, encoding);
    }
    return values;
}

template <u32 kBytes, u32 kExponentBits>
void multiply_tiles(const LaunchShape& shape, void** arguments, u64 first, u64 end) {
    const auto product = argument_at<Circulant>(arguments, 3);
    const u64 terms = product.terms;
    for (u64 block = first; block < end; ++block) {
        const u64 x = block % shape.grid.x;
        const u64 y = block / shape.grid.x;
        const auto a = tile_of(argument_at<u8*>(arguments, 0), x, terms, {kBytes, kExponentBits});
        const auto b = tile_of(argument_at<u8*>(arguments, 1), y, terms, {kBytes, kExponentBits});
        float* const c =
            argument_at<float*>(arguments, 2) + (y * product.rows.count + x) * kBurnTile;
        for (u64 column = 0; column < kBurnTile; ++column) {
            for (u64 row = 0; row < kBurnTile; ++row) {
                const double* const line = &a[row * terms];
                c[column * product.rows.count + row] = static_cast<float>(
                    argument_at<i32>(arguments, 4) *
                    std::transform_reduce(line, line + terms, &b[column * terms], 0.0));
            }
        }
        argument_at<u32*>(arguments, 5)[block] = static_cast<u32>(block);
    }
}

void store_without_inverting(const LaunchShape& /*shape*/, void** arguments, u64 first, u64 end) {
    // A GPU would leave the CPU idle meanwhile, and a test's loads are mostly of this kernel.
    std::this_thread::sleep_for(std::chrono::milliseconds(first == 0 ? 250 : 0));
    u64* const out = argument_at<u64*>(arguments, 0);
    const auto pattern = argument_at<WordPattern>(arguments, 1);
    const u64 words = argument_at<u32>(arguments, 2);
    for (u64 word = first * words; word < end * words; ++word) {
        out[word] = word_at(pattern, static_cast<i64>(word));
    }
    u32* const sms = argument_at<u32*>(arguments, 3);
    std::iota(sms + first, sms + end, static_cast<u32>(first));
}

// Guard zones take most of the tests' time. A whole tile that is right is only counted here, and
// any other goes to the real kernel.
void verify_right_tiles_quickly(const LaunchShape& shape, void** arguments, u64 first, u64 end) {
    static const HostKernel& real = *find_host_kernel("verify_pattern");
    constexpr i64 kTileBytes = kSpanBlock * kVerifyChunksPerThread * kChunkBytes;
    const auto span = argument_at<Span>(arguments, 0);
    const auto pattern = argument_at<Pattern>(arguments, 1);
    const u64 count = u64{kTileBytes} >> span.log2_element_size;
    for (u64 block = first; block < end; ++block) {
        const i64 start = tile_start(span, static_cast<i64>(block), kVerifyChunksPerThread);
        const auto index = static_cast<u64>(start >> span.log2_element_size);
        const bool is_plain =
            holds_chunks(span, start, kTileBytes) && index >> 32 == (index + count) >> 32;
        u64 differences = 0;
        for (i64 offset = start; is_plain && offset < start + kTileBytes; offset += 8) {
            differences |= at_offset<u64>(span, offset) ^ pattern_word(pattern, offset >> 3);
        }
        if (!is_plain || differences != 0) {
            real.run_blocks(shape, arguments, block, block + 1);
            continue;
        }
        Tally& tally = argument_at<Tally*>(arguments, 2)[block % kTallyStripes];
        std::atomic_ref(tally.count) += count;
        std::atomic_ref(tally.low_word_sum) +=
            (index & 0xffffffffU) * count + count * (count - 1) / 2;
        std::atomic_ref(tally.high_word_sum) += (index >> 32) * count;
    }
}

void sign_without_working(const LaunchShape& /*shape*/, void** arguments, u64 first, u64 end) {
    const auto work = argument_at<ConsensusWork>(arguments, 1);
    std::fill(argument_at<Signature*>(arguments, 0) + first * kConsensusBlock,
              argument_at<Signature*>(arguments, 0) + end * kConsensusBlock,
              Signature{work.salt, 0, work.steps});
    for (u64 block = first; block < end; ++block) {
        argument_at<BlockStamp*>(arguments, 2)[block] = {1, static_cast<u32>(block)};
    }
}

} // namespace

void fake::spoil_weak_sm(void** arguments) {
    static long launches = 0;
    const Gpu gpu{own_device};
    const long sm = setting("FAKE_WEAK_SM", gpu.number("weak_sm") ? gpu.whole("weak_sm") : -1);
    if (sm < 0 || argument_at<ConsensusWork>(arguments, 1).unit != Unit::f64 ||
        (gpu.is("weak_only_once") && launches++ != 0)) {
        return;
    }
    argument_at<Signature*>(arguments, 0)[sm * kConsensusBlock + 40].parity ^= u64{1} << 50;
}

const HostKernel* fake::stand_in_kernel(std::string_view name) {
    constexpr long kMostSmsInFull = 8;
    static const std::vector<HostKernel> kernels{{"multiply_tf32", multiply_tiles<4, 8>},
                                                 {"multiply_f16", multiply_tiles<2, 5>},
                                                 {"multiply_bf16", multiply_tiles<2, 8>},
                                                 {"multiply_fp8", multiply_tiles<1, 4>},
                                                 {"verify_pattern", verify_right_tiles_quickly},
                                                 {"compute_alike", sign_without_working},
                                                 {"hold_in_shared", store_without_inverting},
                                                 {"hold_in_registers", store_without_inverting}};
    const Gpu gpu{own_device};
    // The fatbin's code for sm_80 is what an sm_89 gets, and it has no FP8.
    if ((name == "multiply_fp8" && gpu.whole("architecture") == 89) ||
        ((name.starts_with("hold_in") || name == "compute_alike") &&
         gpu.whole("multiprocessors") <= kMostSmsInFull)) {
        return nullptr;
    }
    const auto found = std::ranges::find(kernels, name, &HostKernel::name);
    return found != kernels.end() ? &*found : nullptr;
}
