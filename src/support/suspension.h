// SIGSTOP and Ctrl-Z reach one process or one process group. This passes them on.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>

namespace culimit {

inline constexpr std::chrono::milliseconds kSuspensionLookInterval{50};

// From here on, a thread calls `suspend` whenever it finds that process suspended. The leader must
// send SIGCONT once it runs again.
void suspend_with(pid_t leader, std::function<void()> suspend);

// Whether that child process has been stopped by SIGSTOP or Ctrl-Z.
bool is_suspended_child(pid_t child);

} // namespace culimit
