#include "support/host_memory.h"

#include "support/text.h"

#include <sys/resource.h>

#include <algorithm>
#include <optional>
#include <sstream>

namespace culimit {
namespace {

// The number after `key` on its line of a file; with no key, the file's one number.
std::optional<u64> read_figure(const fs::path& file, std::string_view key = {}) {
    for (const std::string& line : read_lines(file)) {
        u64 figure = 0;
        if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> figure) {
            return figure;
        }
    }
    return std::nullopt;
}

struct CgroupFiles {
    // As /proc/self/cgroup names the hierarchy.
    std::string_view marker;
    std::string_view mount;
    std::string_view limit;
    std::string_view usage;
    // File cache counts as used, but gives way.
    std::string_view reclaimable;
};

constexpr CgroupFiles kVersion2{"::/", "sys/fs/cgroup", "memory.max", "memory.current",
                                "inactive_file "};
constexpr CgroupFiles kVersion1{":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                "memory.usage_in_bytes", "total_inactive_file "};

void hold_to_cgroup(HostMemory& memory, const fs::path& folder, const CgroupFiles& files) {
    if (const std::optional<u64> limit = read_figure(folder / files.limit)) {
        const u64 usage = read_figure(folder / files.usage).value_or(0);
        const u64 used =
            usage -
            std::min(usage, read_figure(folder / "memory.stat", files.reclaimable).value_or(0));
        memory.total = std::min(memory.total, *limit);
        memory.available = std::min(memory.available, *limit - std::min(*limit, used));
    }
}

} // namespace

HostMemory read_host_memory(const fs::path& root) {
    const fs::path meminfo = root / "proc/meminfo";
    HostMemory memory{read_figure(meminfo, "MemTotal:").value_or(0) * kKiB,
                      read_figure(meminfo, "MemAvailable:").value_or(0) * kKiB};
    for (const std::string& line : read_lines(root / "proc/self/cgroup")) {
        for (const CgroupFiles& files : {kVersion2, kVersion1}) {
            const std::size_t at = line.find(files.marker);
            if (at == std::string::npos) {
                continue;
            }
            fs::path folder = root / files.mount;
            hold_to_cgroup(memory, folder, files);
            for (const fs::path& part : fs::path(line.substr(at + files.marker.size()))) {
                hold_to_cgroup(memory, folder /= part, files);
            }
        }
    }
    return memory;
}

std::string address_limit_remark() {
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY
               ? ""
               : formatted("; ulimit -v limits this process to {} of addresses",
                           human_bytes(limit.rlim_cur));
}

} // namespace culimit
