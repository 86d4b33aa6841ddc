// What the probes of sustained work share.
#pragma once

#include "probes/probe.h"

namespace culimit {

inline Parameter passes_parameter(std::string_view help) {
    return number_parameter("passes", "1", help);
}

inline Parameter load_duration_parameter() {
    return duration_parameter(kDurationParameter, "0",
                              "The minimum running time, which `--duration` scales.");
}

// The test takes whole chunks of 16 bytes.
inline MemoryTest add_memory_test(Plan& plan, const ProbeInput& input, u64 bytes,
                                  MemoryPattern pattern, double hold_s) {
    const u64 words = bytes / 16 * 2;
    return {
        plan.add({"memory", ElementType::uint64, 8 * words, noise(input.salt_for("guard zones"))}),
        static_cast<i64>(words), pattern, hold_s, input.salt_for("memory")};
}

} // namespace culimit
