#include "runner/link_turns.h"

#include "model/plan/collective.h"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

namespace culimit {

Company company_for(std::string_view probe) {
    return probe == "link"             ? Company::alone
           : probe == kCollectiveProbe ? Company::awaited
                                       : Company::beside;
}

LinkTurns::LinkTurns(const fs::path& lock_file)
    : lock_(open(lock_file.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (lock_.get() < 0) {
        throw CannotTest("cannot open the lock that the runs share: " + system_error_text());
    }
}

void LinkTurns::take(Company company, const std::function<void()>& while_waiting) {
    flock(lock_.get(), LOCK_UN);
    while (company != Company::awaited &&
           flock(lock_.get(), (company == Company::alone ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            throw CannotTest("cannot take the lock that the runs share: " + system_error_text());
        }
        while_waiting();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    company_ = company;
}

} // namespace culimit
