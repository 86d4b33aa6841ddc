// A library routine, stated once. Its probe, with the table of parameters, the validation and the
// plan, follows from this.
#pragma once

#include "probes/description/arguments.h"

namespace culimit::routines {

using TextRule = std::function<std::string(const ProbeInput&)>;

inline TextRule fixed_text(std::string text) {
    return [text = std::move(text)](const ProbeInput& /*input*/) { return text; };
}

// Says what each operand holds.
using ExactCheck = std::function<void(CallBuilder&)>;

// cublas.h and its kin each have a function that starts one.
struct Routine {
    // Those of the C function, in its order, after any handle.
    template <class... Kinds> Routine& arguments(const Kinds&... each) {
        signature = in_turn({signature, Argument(each)...});
        return *this;
    }
    // Parameters that no argument adds. Where two have one name, the first stands.
    Routine& parameters(std::vector<Parameter> more);
    // What the manual requires of a call. A case that breaks it is a mistake in the scenario.
    Routine& require(Condition holds, std::string_view mistake);
    // What the manual promises to support. A scenario may go beyond it, but a hunt does not.
    Routine& documented_if(Condition holds);
    Routine& exact(ExactCheck check);
    // For a function whose name the library's usual rule does not give.
    Routine& named(TextRule function, TextRule section);
    // Among the routines of one probe, the first whose condition holds is called.
    Routine& when(Condition condition);

    // The probe of this routine alone.
    Probe probe(std::string_view name, std::string_view summary) const;

    // The one that is called, and then any that a run loads with it.
    std::vector<std::string_view> libraries;
    TextRule symbol;
    TextRule manual_section;
    // The interface's name for an error message, if its sizes must fit 32 bits; otherwise empty.
    TextRule narrow_interface = fixed_text("");
    // As Probe has it.
    double set_up_seconds = 1e-4;
    Argument signature = in_turn({});

    std::vector<std::pair<Condition, std::string_view>> requirements;
    Condition is_documented = always;
    ExactCheck exact_check;
    Condition applies = always;
};

// One probe for several routines, or for several interfaces to one. The `shared` parameters
// replace the members' own of the same names.
Probe family(std::string_view name, std::string_view summary, const std::vector<Parameter>& shared,
             const std::vector<Routine>& members);

// Throws ValueError. A size is never cut to fit an interface.
void require_32_bits(const ProbeInput& input, std::string_view parameter,
                     std::string_view interface);

} // namespace culimit::routines
