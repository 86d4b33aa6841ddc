// Standard error, and the run's log. Lines logged before it has a file are kept for it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

void open_log(const std::string& path);
void close_log();
void log_line(std::string_view line);

// To standard error, after "culimit: ".
void complain(std::string_view message);
void warn_of(const std::vector<std::string>& warnings);

} // namespace culimit
