// The machine that the fake driver and the fake NVML stand in for. FAKE_MACHINE names its
// description, of which tests/machines/README.md has the keys.
#pragma once

#include <optional>
#include <string>

namespace fake {

// One GPU's part of the description, as it stands now.
struct Gpu {
    int index;

    // A flag is 0 or 1. They give none where the key is absent or null.
    std::optional<double> number(const char* key) const;
    std::optional<std::string> text(const char* key) const;

    long whole(const char* key) const { return static_cast<long>(number(key).value_or(0)); }
    bool is(const char* key) const { return whole(key) != 0; }

    // From now on the description's `later` holds for it.
    void mark() const;
};

// FAKE_DEVICES overrides it.
int gpu_count();

// As a driver does that has no persistence mode.
void wake_gpus();

} // namespace fake
