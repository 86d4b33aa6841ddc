#include "runner/record/infiniband.h"

#include "support/environment_variable.h"
#include "support/files.h"

namespace culimit {

std::vector<InfinibandPort> read_infiniband_ports() {
    const auto text_of = [](const fs::path& file) { return trimmed(joined(read_lines(file), "")); };
    // Such as "4: ACTIVE", and "400 Gb/sec (4X NDR)".
    const auto number_in = [&](const fs::path& file) {
        return std::strtod(text_of(file).c_str(), nullptr);
    };
    constexpr double kDown = 1;
    constexpr double kActive = 4;
    const std::string sysfs = environment_variable("CULIMIT_SYSFS");
    std::vector<fs::path> folders =
        glob_in(sysfs.empty() ? "/sys" : sysfs, "class/infiniband/*/ports/*");
    std::ranges::sort(folders, precedes_by_version);
    std::vector<InfinibandPort> ports;
    for (const fs::path& port : folders) {
        const fs::path adapter = port.parent_path().parent_path();
        const std::string number = port.filename();
        const double state = number_in(port / "state");
        if (text_of(port / "link_layer") == "InfiniBand") {
            ports.push_back({formatted("{}/{}", adapter.filename().string(), number),
                             formatted("{}/{}", text_of(adapter / "board_id"), number),
                             state >= kActive ? PortState::active
                             : state > kDown  ? PortState::unmanaged
                                              : PortState::down,
                             state > kDown ? number_in(port / "rate") : 0});
        }
    }
    return ports;
}

} // namespace culimit
