#include "runner/record/host_description.h"

#include "support/host_memory.h"
#include "worker/host/host_kernels.h"

#include <gnu/libc-version.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace culimit {
namespace {

constexpr std::array kPrefixes{"CUDA_",  "CUBLAS", "CUSPARSE_", "CUSOLVER",
                               "CUFFT_", "NVRTC_", "NCCL_",     "__NV"};
constexpr std::array kWholeNames{"LD_LIBRARY_PATH", "LD_PRELOAD", "NVIDIA_VISIBLE_DEVICES",
                                 "NVIDIA_TF32_OVERRIDE", "NVIDIA_DRIVER_CAPABILITIES"};

// What follows `separator` on the first line of a file that starts with `key`.
std::string system_value(const fs::path& file, std::string_view key, char separator) {
    for (const std::string& line : read_lines(file)) {
        if (line.starts_with(key)) {
            std::string value = trimmed(line.substr(line.find(separator) + 1));
            std::erase(value, '"');
            return value;
        }
    }
    return {};
}

} // namespace

HostInfo describe_host(const std::string& name) {
    utsname system{};
    uname(&system);
    return {.name = name.empty() ? system.nodename : name,
            .os = system_value("/etc/os-release", "PRETTY_NAME=", '='),
            .kernel = formatted("{} {}", system.sysname, system.release),
            .architecture = system.machine,
            .libc = formatted("glibc {}", gnu_get_libc_version()),
            .cpu = system_value("/proc/cpuinfo", "model name", ':'),
            .cpus = usable_cpus(),
            .memory = read_host_memory().total};
}

Named<std::string> cuda_variables() {
    Named<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text(*entry);
        const std::string_view name = text.substr(0, text.find('='));
        const auto starts_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
        if (name != text && (contains(kWholeNames, name) ||
                             std::any_of(kPrefixes.begin(), kPrefixes.end(), starts_name))) {
            variables.emplace_back(name, text.substr(name.size() + 1));
        }
    }
    std::sort(variables.begin(), variables.end());
    return variables;
}

} // namespace culimit
