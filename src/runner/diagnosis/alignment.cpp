// Which of a call's addresses cannot take a wide access.
#include "runner/diagnosis/clues.h"

#include <bit>

namespace culimit {

void look_at_alignment(const Clues& clues, std::vector<Diagnosis>& found) {
    constexpr u64 kWidestAccess = 16;
    std::vector<std::string> suspects;
    bool has_offset = false;
    for (const Buffer& buffer : clues.plan.buffers) {
        const u64 row_bytes = buffer.shape.size() > 1 ? buffer.bytes / buffer.shape.front() : 0;
        if (clues.plan.code().call.buffer_named(buffer.name) == nullptr) {
            continue;
        }
        if (buffer.offset_bytes % kWidestAccess != 0) {
            has_offset = true;
            suspects.push_back(
                formatted("the offset of '{}' leaves it aligned to only {}", buffer.name,
                          counted(u64{1} << std::countr_zero(buffer.offset_bytes), "byte")));
        } else if (row_bytes % kWidestAccess != 0) {
            suspects.push_back(
                formatted("the rows of '{}' are {} long", buffer.name, counted(row_bytes, "byte")));
        }
    }
    // A CPU tells no address for it.
    const bool may_be_on_cpu = clues.seen.outcome == Outcome::crash && !clues.seen.first_bad &&
                               has_offset &&
                               (clues.seen.error == "SIGSEGV" || clues.seen.error == "SIGBUS");
    if (clues.seen.error == "CUDA_ERROR_MISALIGNED_ADDRESS" || may_be_on_cpu) {
        found.push_back(
            {Cause::misaligned,
             formatted("a misaligned access, such as the load of a float4: {}",
                       suspects.empty() ? "each buffer is aligned to 16 bytes, so look at the "
                                          "offsets within it. --sanitize names the line"
                                        : joined(suspects, ", and "))});
    }
}

} // namespace culimit
