// Works out a hunt's coverage from its cases, as they come or from its journal.
#pragma once

#include "model/result/hunt_record.h"

#include <set>

namespace culimit {

class CoverageCounter {
public:
    // Clears all that the cases tell, and keeps the rest.
    explicit CoverageCounter(Coverage& coverage);

    void count(const Result& result);

private:
    void count_refusal(const Result& result);
    void add_point(double t_s);

    Coverage& coverage_;
    std::set<std::string, std::less<>> kernels_;
    std::set<std::pair<std::string, const std::string*>> kernels_by_routine_;
};

} // namespace culimit
