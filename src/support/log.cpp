#include "support/log.h"

#include "support/errors.h"
#include "support/files.h"
#include "support/text.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>

#include <unistd.h>

#include <memory>
#include <mutex>
#include <vector>

namespace culimit {
namespace {

std::unique_ptr<spdlog::logger> logger;
std::vector<std::pair<spdlog::log_clock::time_point, std::string>> early_lines;

} // namespace

void open_log(const std::string& path) {
    try {
        logger = std::make_unique<spdlog::logger>(
            "culimit", std::make_shared<spdlog::sinks::basic_file_sink_st>(path));
    } catch (const spdlog::spdlog_ex& error) {
        throw CannotTest(error.what());
    }
    // A full disk is the journal's to tell of, once.
    logger->set_error_handler([](const std::string& /*message*/) {});
    logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %v", spdlog::pattern_time_type::utc);
    logger->flush_on(spdlog::level::info);
    for (const auto& [time, line] : early_lines) {
        logger->log(time, {}, spdlog::level::info, line);
    }
    early_lines.clear();
}

void close_log() {
    logger.reset();
    early_lines.clear();
}

void complain(std::string_view message) {
    write_all(STDERR_FILENO, formatted("culimit: {}\n", printable(message)));
}

void warn_of(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        complain("warning: " + warning);
    }
}

void log_line(std::string_view line) {
    static std::mutex logging;
    const std::lock_guard held(logging);
    if (logger) {
        logger->log(spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
    } else {
        early_lines.emplace_back(spdlog::log_clock::now(), line);
    }
}

} // namespace culimit
