// What the operating system has on record of a node's hardware.
#pragma once

#include "support/names.h"

#include <optional>
#include <string>

namespace culimit {

// Among the readings that are unavailable.
inline constexpr std::string_view kKernelLogReading = "kernel_log";

// One kind of Xid of one GPU in the kernel log. The log's text is left out, since it names other
// users' programs.
struct LoggedXid {
    // Such as "0000:3b:00".
    std::string bus;
    u64 xid = 0;
    u64 count = 0;
    // Of the last.
    std::optional<double> seconds_ago;

    // `pci_bus_id` is as CUDA gives it.
    bool is_of(const std::string& pci_bus_id) const {
        return lowered(pci_bus_id).starts_with(bus + ".");
    }

    // Such as "3 times in the kernel log, last 2 h earlier".
    std::string occurrences() const {
        return formatted("{} in the kernel log{}", count == 1 ? "once" : counted(count, "time"),
                         seconds_ago ? formatted(", {}{} earlier", count == 1 ? "" : "last ",
                                                 human_seconds(*seconds_ago))
                                     : "");
    }

    static void fields(auto& self, auto&& visit) {
        visit("bus", self.bus);
        visit("xid", self.xid);
        visit("count", self.count);
        visit("seconds_ago", self.seconds_ago);
    }
};

// `unmanaged` has a link, which no subnet manager has brought up.
enum class PortState { active, unmanaged, down };
constexpr auto names_of(PortState /*tag*/) {
    return std::to_array<std::string_view>({"active", "unmanaged", "down"});
}

struct InfinibandPort {
    // Such as "mlx5_0/1".
    std::string name;
    // Ports of one kind have the same board and the same number on it.
    std::string kind;
    PortState state = PortState::down;
    double gbit_per_s = 0;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("kind", self.kind);
        visit("state", self.state);
        visit("gbit_per_s", self.gbit_per_s);
    }
};

} // namespace culimit
