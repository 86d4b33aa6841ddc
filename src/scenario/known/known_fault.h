// Faults that are already on record, and the lists that hold them.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

inline constexpr std::string_view kShippedKnownFaults = "known-faults.json";
inline constexpr std::string_view kDriverComponent = "driver";

struct KnownFault {
    std::string name;
    // The entry of the same defect, where this one is another way to reach it.
    std::string same_as;
    // Its condition and its effect, for a title after the name of the call.
    std::string title;
    std::vector<const Probe*> probes;
    // With no component it holds for any stack. The range is from `from` up to, not including,
    // `before`; either may be absent.
    std::string component;
    std::string from;
    std::string before;
    // The component's versions in which it has been seen.
    std::vector<std::string> seen_in;
    Expectation symptom;
    // Of the parameters, and so known before a case runs.
    std::optional<Expression> when;
    // Of what was seen, too.
    std::optional<Expression> seen;
    // A part of the name of a kernel of the call. With none, it holds for any kernel.
    std::vector<std::string> kernels;
    // Of a miscompile. Each wrong result of a program must meet one of them.
    std::vector<std::string> patterns;
    // The GPUs on which its versions were told apart, such as 90. With none, they hold for all.
    std::vector<int> tested_on;
    // Whether the guard net catches its stray accesses, so that it then does not fault the device.
    bool caught_by_net = false;
    std::string note;
    // What was seen to avoid it, for a failure that names nothing itself.
    std::string workaround;
    std::string source;
    bool shipped = false;

    // The name that all entries of one defect share.
    const std::string& cause() const { return same_as.empty() ? name : same_as; }
};

// The user's lists, and then the shipped one. Throws InputError.
std::vector<KnownFault> read_known_faults(const std::vector<ScenarioSource>& users_lists);

} // namespace culimit
