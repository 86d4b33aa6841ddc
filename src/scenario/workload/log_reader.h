// Counts the distinct products in cuBLASLt's logs, in memory that does not grow with their length.
#pragma once

#include "support/files.h"

#include <unordered_map>

namespace culimit {

inline constexpr std::size_t kMostLoggedCalls = 20'000;

struct LoggedCalls {
    u64 count = 0;
    // Such as "train.log:17".
    std::string first_place;
};

class LogReader {
public:
    // It may be gzipped. Throws InputError where it cannot be read.
    void read(const fs::path& file);
    // A whole line, without its end. Its place is asked for only where it is new.
    void take_line(std::string_view line, const std::string& file, u64 number);

    // By the text from the function's name on, in which each address is cut to its alignment.
    std::unordered_map<std::string, LoggedCalls> calls;
    // Those that came once there were kMostLoggedCalls.
    LoggedCalls beyond_limit;
    // Of any level.
    u64 lines_of_library = 0;

private:
    std::string key_;
};

} // namespace culimit
