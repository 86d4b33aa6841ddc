// The known faults, held against one stack and its results.
#pragma once

#include "model/result/report.h"
#include "scenario/case.h"
#include "scenario/known/known_fault.h"

namespace culimit {

// Each starts what `explain` adds to a failure's reason.
inline constexpr std::string_view kKnownFaultLead = ". This is the known fault ";
inline constexpr std::string_view kLikeFaultLead = ". This is like ";

class KnownFaults {
public:
    KnownFaults(std::vector<KnownFault> faults, const Environment& environment)
        : faults_(std::move(faults)), environment_(environment) {}

    // One by which this job would fault the device, or hang it; null where there is none. `kernels`
    // are those that it would launch. With none, it may launch any. Its `plan` saves making
    // another.
    const KnownFault* hazard(const Job& coming, const Plan* plan = nullptr,
                             std::string_view kernels = {}) const;

    // The entry that a failure matches, or null. One whose range holds the component's version
    // comes before any other.
    const KnownFault* match(const Result& result) const;

    // Names the bug of a failure that matches, whichever of its entries that is. Within the entry's
    // range, its verdict becomes `known` if its scenario is a shipped one, or the entry is the
    // user's own.
    void explain(Result& result, bool shipped_scenario) const;

    // Each bug that showed, and each that some case which was right could have shown, whatever
    // the component's version. A shipped entry's conditions are needed for its bug and are not
    // enough, so only the shipped cases count as such, which were chosen to show it.
    std::vector<KnownFaultCount> review(const Report& report) const;

    // There must be one of that name.
    const KnownFault& entry(const std::string& name) const;
    // The name that all entries of the same bug share.
    std::string bug_of(const std::string& name) const;
    // Of all its entries.
    std::vector<std::string> patterns_of(const std::string& bug) const;
    // What `explain` ends the reason of a failure with, where it finds it `like` that entry.
    std::string likeness_to(const std::string& name) const;

private:
    // Whether the entry names no kernel, or the failure's, or one that cannot be ruled out.
    bool fits_kernel(const KnownFault& fault, const Result& failure) const;
    bool is_untested_here(const KnownFault& fault) const;
    bool covers_version(const KnownFault& fault) const;
    // Such as "was thought fixed in cublas 13.7".
    std::string range_remark(const KnownFault& fault) const;
    // Its note, what is unexpected about meeting it in this version, and its fix.
    std::string note_for(const KnownFault& fault) const;
    // Of a case that ran and matched no entry.
    bool could_have_shown(const KnownFault& fault, const Result& result,
                          const Report& report) const;
    bool covers_case(const KnownFault& fault, std::string_view probe, const Named<Scalar>& params,
                     const Plan* plan = nullptr) const;

    std::vector<KnownFault> faults_;
    const Environment& environment_;
};

} // namespace culimit
