// What the files of the stand-in NVML share. A handle is a GPU's number.
#pragma once

#include "machine.h"

namespace fake {

inline constexpr int kNotSupported = 3;
inline constexpr int kNotFound = 6;
inline constexpr int kGpuIsLost = 15;

inline Gpu gpu_of(long card) {
    return {static_cast<int>(card)};
}

// What the description leaves out, the card does not support.
template <class Value> int give(long card, const char* key, Value* value, double unit = 1) {
    const std::optional<double> number = gpu_of(card).number(key);
    *value = static_cast<Value>(number.value_or(0) * unit);
    return number ? 0 : kNotSupported;
}

} // namespace fake
