// The ways in which a command ends early, and the exit codes.
#pragma once

#include <stdexcept>
#include <string>

namespace culimit {

inline constexpr int kExitPassed = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitCouldNotTest = 3;
inline constexpr int kExitSignalBase = 128;

// A mistake in what the user gave. The message is complete: file, place and cause.
struct InputError : std::runtime_error {
    explicit InputError(const std::string& message, std::string more_lines = {})
        : std::runtime_error(message), log(std::move(more_lines)) {}

    // Lines that follow the message, such as a compiler's.
    std::string log;
};

// Only the cause of a mistake. Whoever knows the place turns it into an InputError.
struct ValueError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The machine does not let the test go on.
struct CannotTest : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace culimit
