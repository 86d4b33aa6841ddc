// The limits of a launch: what the device reports, beside what the run's cases found.
#pragma once

#include "model/device/facts.h"
#include "model/result/result.h"

namespace culimit {

struct LimitRow {
    std::string name;
    std::optional<u64> reported;
    // The largest that was right, and the first above it that was not.
    std::optional<u64> measured;
    std::optional<u64> first_bad;
    // Left out where the cases do not settle it.
    std::optional<bool> agrees;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("reported", self.reported);
        visit("measured", self.measured);
        visit("first_bad", self.first_bad);
        visit("agrees", self.agrees);
    }
};

// A row for each limit that some case went past.
std::vector<LimitRow> limit_table(const std::vector<Result>& cases, const DeviceFacts& facts);

} // namespace culimit
