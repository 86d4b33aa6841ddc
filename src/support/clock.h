#pragma once

#include <chrono>
#include <ctime>
#include <string>

namespace culimit {

// Seconds on a clock that never goes back, and that all processes share.
inline double monotonic_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

// The same, less the time for which this process was suspended. Deadlines are times on it.
double running_seconds();
double suspended_seconds();

inline std::string utc_now(const char* format) {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    gmtime_r(&now, &parts);
    std::string text(64, '\0');
    text.resize(std::strftime(text.data(), text.size(), format, &parts));
    return text;
}

} // namespace culimit
