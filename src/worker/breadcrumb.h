// What a worker is doing, in memory that its supervisor can still read once the worker is dead.
#pragma once

#include "model/plan/plan.h"

#include <sys/types.h>

#include <array>
#include <string_view>

namespace culimit {

enum class Site { host_code, host_access, device };

// How a sustained load is going.
struct LoadProgress {
    // It rises with each turn of work, so a time-out is of one turn and not of the whole.
    u64 heartbeats = 0;
    u64 errors = 0;
    double tflop_per_s = 0;
    double gb_per_s = 0;
    // By the supervisor, of a load whose results or card have had errors, so that they are
    // recorded.
    bool asked_to_end = false;

    bool is_asked_to_end() const { return *static_cast<const volatile bool*>(&asked_to_end); }
};

struct Breadcrumb {
    // Such as "launching vector_add_f32".
    std::array<char, 128> activity{};
    Site site = Site::host_code;
    bool subject = false;
    // Its large call has passed, and the small run that this is held against has not ended.
    bool in_small_run = false;
    // Of the queued job that it is doing; 0 for none.
    u64 ticket = 0;
    // Then the handler of the crash has the last word here.
    volatile bool has_crashed = false;
    // Set by the handler of a memory fault.
    u64 fault_address = 0;
    // The address of element 0 of each of the plan's buffers.
    std::array<u64, kMostBuffers> buffers{};

    LoadProgress load_progress;
    pid_t supervisor = 0;
    // It has suspended itself because its supervisor was, and not by another's wish.
    volatile bool awaits_supervisor = false;

    void enter(std::string_view doing, Site where, bool is_subject) {
        activity.at(doing.copy(activity.data(), activity.size() - 1)) = '\0';
        site = where;
        subject = is_subject;
    }

    void copy_activity(const Breadcrumb& other) {
        enter(other.doing(), other.site, other.subject);
        ticket = other.ticket;
    }

    // A dying worker may have written anything here.
    std::string_view doing() const {
        const std::string_view all(activity.data(), activity.size());
        return all.substr(0, all.find('\0'));
    }
};

// Of a thread that works beside others, and so cannot use the one that the supervisor reads.
inline thread_local const Breadcrumb* private_breadcrumb = nullptr;

} // namespace culimit
