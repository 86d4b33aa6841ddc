// A search that needs a worker to itself. It has its share of a hunt's time before the rest begins.
#pragma once

#include "runner/hunt/tester.h"

namespace culimit {

class SoloSearch {
public:
    SoloSearch() = default;
    SoloSearch(const SoloSearch&) = delete;
    SoloSearch& operator=(const SoloSearch&) = delete;
    virtual ~SoloSearch() = default;

    // The report has the cases and findings of the hunt that is being resumed, if any.
    virtual void begin(Tester& tester, Recorder& recorder) = 0;
    virtual bool is_done() const = 0;
    // Runs a case or a few, and gives the findings that are new.
    virtual std::vector<Finding> take_turn() = 0;
};

using SoloSearches = std::vector<std::unique_ptr<SoloSearch>>;

} // namespace culimit
