#include "runner/record/kernel_log.h"

#include "support/clock.h"
#include "support/environment_variable.h"
#include "support/files.h"
#include "support/log.h"

#include <cstdio>
#include <map>
#include <sys/klog.h>

namespace culimit {

std::vector<LoggedXid> xids_in_log(std::string_view log, std::optional<double> uptime_s) {
    // As in "<4>[ 812.5] NVRM: Xid (PCI:0000:3b:00): 79, pid=...". Old drivers leave out "PCI:",
    // and under MIG the instance follows the address.
    constexpr std::string_view kMark = "NVRM: Xid (";
    constexpr std::size_t kLongestPart = 96;
    std::map<std::pair<std::string, u64>, LoggedXid> found;
    for (std::size_t at = log.find(kMark); at != std::string_view::npos;
         at = log.find(kMark, at + 1)) {
        const std::string_view rest = log.substr(at + kMark.size(), kLongestPart);
        const std::string line = replaced(std::string(rest.substr(0, rest.find('\n'))), "PCI:", "");
        const std::size_t close = line.find("): ");
        unsigned domain = 0;
        unsigned bus = 0;
        unsigned device = 0;
        unsigned xid = 0;
        if (close == std::string::npos ||
            std::sscanf(line.c_str(), "%8x:%2x:%2x", &domain, &bus, &device) != 3 ||
            std::sscanf(&line[close], "): %4u", &xid) != 1) {
            continue;
        }
        const std::string address = formatted("{:04x}:{:02x}:{:02x}", domain, bus, device);
        LoggedXid& entry = found.try_emplace({address, xid}, LoggedXid{address, xid}).first->second;
        ++entry.count;
        const std::string_view before =
            log.substr(at - std::min(at, kLongestPart), std::min(at, kLongestPart));
        const std::string start(before.substr(before.rfind('\n') + 1));
        if (double logged_s = 0;
            uptime_s && std::sscanf(start.c_str(), "<%*1u>[%20lf", &logged_s) == 1) {
            entry.seconds_ago = std::round(std::max(0.0, *uptime_s - logged_s));
        }
    }
    std::vector<LoggedXid> xids;
    xids.reserve(found.size());
    for (const auto& [key, entry] : found) {
        xids.push_back(entry);
    }
    return xids;
}

std::optional<std::vector<LoggedXid>> read_logged_xids() {
    constexpr int kReadAll = 3;
    constexpr int kSizeOfBuffer = 10;
    if (const std::string file = environment_variable("CULIMIT_KERNEL_LOG"); !file.empty()) {
        try {
            return xids_in_log(read_file(file, kGiB), std::nullopt);
        } catch (const InputError& error) {
            warn_of({formatted("CULIMIT_KERNEL_LOG: {}", error.what())});
            return std::nullopt;
        }
    }
    // Each line is longer as text than in the buffer.
    const int room = 2 * std::clamp(klogctl(kSizeOfBuffer, nullptr, 0), 1, 1 << 29);
    const auto log = std::make_unique_for_overwrite<char[]>(static_cast<std::size_t>(room));
    const int length = klogctl(kReadAll, log.get(), room);
    if (length < 0) {
        return std::nullopt;
    }
    return xids_in_log({log.get(), static_cast<std::size_t>(length)}, monotonic_seconds());
}

} // namespace culimit
