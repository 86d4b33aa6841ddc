// The known faults, held against one stack and its results.
#pragma once

#include "model/result/environment.h"
#include "model/result/result.h"
#include "scenario/case.h"
#include "scenario/known/known_fault.h"

namespace culimit {

class KnownFaults {
public:
    KnownFaults(std::vector<KnownFault> faults, const Environment& environment)
        : faults_(std::move(faults)), environment_(environment) {}

    // One by which this job would fault the device, or hang it; null where there is none. `kernels`
    // are those that it would launch. With none, it may launch any. Its `plan` saves making
    // another.
    const KnownFault* hazard(const Job& coming, const Plan* plan = nullptr,
                             std::string_view kernels = {}) const;

    // Explains a failure that matches. Its verdict becomes `known` if its scenario is a shipped
    // one, or the entry is the user's own.
    void explain(Result& result, bool shipped_scenario) const;

    // Each fault that some case which ran could have shown, whatever the component's version.
    std::vector<KnownFaultCount> review(const std::vector<Result>& results) const;

private:
    // The one that a failure matches, or null.
    const KnownFault* match(const Result& result) const;
    bool covers_version(const KnownFault& fault) const;
    bool covers_case(const KnownFault& fault, std::string_view probe, const Named<Scalar>& params,
                     const Plan* plan = nullptr) const;

    std::vector<KnownFault> faults_;
    const Environment& environment_;
};

} // namespace culimit
