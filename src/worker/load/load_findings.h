// What one part of a load has checked so far, and what it has found wrong.
#pragma once

#include "model/result/observation.h"

namespace culimit {

class LoadFindings {
public:
    LoadFindings() = default;
    LoadFindings(const LoadFindings&) = delete;
    LoadFindings& operator=(const LoadFindings&) = delete;
    virtual ~LoadFindings() = default;

    virtual u64 checked() const = 0;
    virtual u64 mismatches() const = 0;
    virtual u64 right_rounds() const = 0;
    virtual std::optional<Observation> finding() const = 0;
};

} // namespace culimit
