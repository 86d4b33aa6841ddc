#include "runner/record/kernel_log.h"

#include "support/clock.h"
#include "support/environment_variable.h"
#include "support/files.h"
#include "support/log.h"

#include <charconv>
#include <cmath>
#include <map>
#include <sys/klog.h>

namespace culimit {

namespace {

// Takes `before` and then a number from the front of the text.
template <class Number, class... Base>
std::optional<Number> take_number(std::string_view& text, std::string_view before, Base... base) {
    Number number{};
    const auto [end, error] =
        text.starts_with(before)
            ? std::from_chars(text.begin() + before.size(), text.end(), number, base...)
            : std::from_chars_result{text.begin(), std::errc::invalid_argument};
    text = {end, text.end()};
    return error == std::errc{} ? std::optional(number) : std::nullopt;
}

// As in "PCI:0000:3b:00): 79, pid=...". Old drivers leave out "PCI:", and under MIG the instance
// follows the address.
std::optional<LoggedXid> xid_at_start_of(std::string_view text) {
    const auto domain = take_number<u32>(text, text.starts_with("PCI:") ? "PCI:" : "", 16);
    const auto bus = take_number<u32>(text, ":", 16);
    const auto device = take_number<u32>(text, ":", 16);
    text.remove_prefix(std::min(text.find(')'), text.size()));
    const auto xid = take_number<u32>(text, "): ");
    return domain && bus && device && xid
               ? std::optional(
                     LoggedXid{formatted("{:04x}:{:02x}:{:02x}", *domain, *bus, *device), *xid})
               : std::nullopt;
}

// The kernel starts a line with "<4>[  812.500000]".
std::optional<u64> uptime_at_start_of(std::string_view line) {
    const bool is_kernels = take_number<u32>(line, "<") && line.starts_with(">[");
    line.remove_prefix(std::min(line.find_first_not_of(">[ "), line.size()));
    return is_kernels ? take_number<u64>(line, "") : std::nullopt;
}

} // namespace

std::vector<LoggedXid> xids_in_log(std::string_view log, std::optional<double> uptime_s) {
    constexpr std::string_view kMark = "NVRM: Xid (";
    std::map<std::pair<std::string, u64>, LoggedXid> found;
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(line.size() + 1, log.size()));
        const std::size_t at = line.find(kMark);
        const std::optional<LoggedXid> xid = at != std::string_view::npos
                                                 ? xid_at_start_of(line.substr(at + kMark.size()))
                                                 : std::nullopt;
        if (!xid) {
            continue;
        }
        LoggedXid& entry = found.try_emplace({xid->bus, xid->xid}, *xid).first->second;
        ++entry.count;
        if (const std::optional<u64> logged_s = uptime_at_start_of(line); logged_s && uptime_s) {
            entry.seconds_ago =
                std::round(std::max(0.0, *uptime_s - static_cast<double>(*logged_s)));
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
