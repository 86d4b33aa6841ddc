#include "output/repro/copies.h"

#include "output/repro/snippets.h"

namespace culimit {
namespace {

constexpr std::string_view kCopyHelpers = R"(#include <algorithm>
#include <vector>
using u8 = unsigned char;

u8 noise(size_t i) { return i *= 0x9e3779b97f4a7c15, (i ^ i >> 29) * 0xbf58476d1ce4e5b9 >> 56; }

// Data goes in and out in small flat copies.
std::vector<u8> stage(1 << 20);
template <class F> void fill(u8* data, size_t bytes, F value) {
    for (size_t at = 0; at < bytes; at += stage.size()) {
        const size_t size = std::min(stage.size(), bytes - at);
        for (size_t i = 0; i < size; ++i) stage[i] = value(at + i);
        SETUP(cudaMemcpy(data + at, stage.data(), size, cudaMemcpyDefault));
    }
}
template <class F> int check(const char* name, const u8* data, size_t bytes, F value) {
    for (size_t at = 0; at < bytes; at += stage.size()) {
        const size_t size = std::min(stage.size(), bytes - at);
        SETUP(cudaMemcpy(stage.data(), data + at, size, cudaMemcpyDefault));
        for (size_t i = 0; i < size; ++i)
            if (stage[i] != value(at + i))
                return printf("%s[%zu]: expected 0x%x, actual 0x%x\n", name, at + i, value(at + i), stage[i]), 1;
    }
    return 0;
}
)";

// With room after it, for an overrun to show in.
std::string allocation_of(const Buffer& buffer) {
    return formatted("    const size_t {0}_bytes = {1};\n    u8* {0};\n    SETUP({2});\n",
                     buffer.name, checked_add(buffer.bytes, kGuardZoneBytes),
                     buffer.space == MemorySpace::pageable
                         ? formatted("!({0} = (u8*)malloc({0}_bytes))", buffer.name)
                         : formatted("cudaMalloc{1}(&{0}, {0}_bytes)", buffer.name,
                                     buffer.space == MemorySpace::pinned ? "Host" : ""));
}

std::string call_of(const Copy& copy) {
    const Transfer& transfer = copy.transfer;
    const bool is_flat = transfer.rows == 1;
    const std::string to = formatted("target + {}", copy.to.offset);
    if (copy.from) {
        return is_flat
                   ? formatted("cudaMemcpy({}, source + {}, {}, cudaMemcpyDefault)", to,
                               copy.from->offset, transfer.width)
                   : formatted("cudaMemcpy2D({}, {}, source + {}, {}, {}, {}, cudaMemcpyDefault)",
                               to, transfer.to_pitch, copy.from->offset, transfer.from_pitch,
                               transfer.width, transfer.rows);
    }
    const u64 value = transfer.value & element_mask(transfer.value_bytes);
    const u64 count = transfer.width / transfer.value_bytes;
    return is_flat ? formatted("cuMemsetD{}(CUdeviceptr({}), {:#x}, {})", 8 * transfer.value_bytes,
                               to, value, count)
                   : formatted("cuMemsetD2D{}(CUdeviceptr({}), {}, {:#x}, {}, {})",
                               8 * transfer.value_bytes, to, transfer.to_pitch, value, count,
                               transfer.rows);
}

} // namespace

std::string copy_program(const Plan& plan, const Copy& copy) {
    const Transfer& transfer = copy.transfer;
    std::string setup;
    for (const Buffer& buffer : plan.buffers) {
        setup += allocation_of(buffer);
    }
    return formatted(R"({0}
int main() {{
{1}
{2}    const auto after = [](size_t i, u8 poison = 0) -> u8 {{
        const size_t row = (i - {3}) / {4}, column = (i - {3}) % {4};
        return i + 1 > {3} && row < {5} && column < {6} ? {7} ^ poison : noise(~i);
    }};
    fill(target, target_bytes, [&](size_t i) {{ return after(i, 0xff); }});
{8}    TEST({9});
    TEST(cudaDeviceSynchronize());
    const int wrong = check("target", target, target_bytes, after){10};
)",
                     kCopyHelpers, version_statements({}), setup, copy.to.offset, transfer.to_pitch,
                     transfer.rows, transfer.width,
                     copy.from ? formatted("noise({} + row * {} + column)", copy.from->offset,
                                           transfer.from_pitch)
                               : formatted("{:#x}U >> column % 4 * 8", transfer.value),
                     copy.from ? "    fill(source, source_bytes, noise);\n" : "", call_of(copy),
                     copy.from ? " | check(\"source\", source, source_bytes, noise)" : "");
}

} // namespace culimit
