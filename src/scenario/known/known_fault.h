// Faults that are already on record, and the lists that hold them.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

inline constexpr std::string_view kShippedKnownFaults = "known-faults.json";
inline constexpr std::string_view kDriverComponent = "driver";

struct KnownFault {
    std::string name;
    // The entry of the same bug, where this one is another way to reach it. Its note then follows
    // that entry's, and it has that entry's title, fix, workaround and source unless it gives its
    // own.
    std::string same_as;
    // Its condition and its effect, for a title after the name of the call.
    std::string title;
    std::vector<const Probe*> probes;
    // With no component it holds for any stack. The range is from `from` up to, not including,
    // `before`; either may be absent.
    std::string component;
    std::string from;
    std::string before;
    // The release that users should move to, such as "CUDA 13.2"; empty where none is known.
    std::string fixed_in;
    // The component's versions in which it has been seen, and the releases that have those.
    std::vector<std::string> seen_in;
    std::vector<std::string> releases;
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
    // The id of a built-in case: the most ordinary call that is known to show it.
    std::string example;
    // What that case takes, where its plan cannot tell.
    std::optional<u64> memory;
    // What avoids it, for a failure that names nothing itself.
    std::string workaround;
    std::string source;
    bool shipped = false;

    // The name that all entries of one bug share.
    const std::string& cause() const { return same_as.empty() ? name : same_as; }
};

// The user's lists, and then the shipped one. Throws InputError.
std::vector<KnownFault> read_known_faults(const std::vector<ScenarioSource>& users_lists);

} // namespace culimit
