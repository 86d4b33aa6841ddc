// The Xid errors that the driver has written to the kernel log.
#pragma once

#include "model/result/host_records.h"

#include <vector>

namespace culimit {

// Of lines as dmesg, journalctl or syslog prints them. With `uptime_s`, they are the kernel's own.
std::vector<LoggedXid> xids_in_log(std::string_view log, std::optional<double> uptime_s);

// From the file that CULIMIT_KERNEL_LOG names, or else from the kernel. None where it cannot be
// read.
std::optional<std::vector<LoggedXid>> read_logged_xids();

} // namespace culimit
