// A library routine, stated once. Its probe, with the table of parameters, the validation and the
// plan, follows from this.
#pragma once

#include "probes/description/arguments.h"

#include <map>
#include <memory>

namespace culimit::routines {

using TextRule = std::function<std::string(const ProbeInput&)>;

inline TextRule fixed_text(std::string text) {
    return [text = std::move(text)](const ProbeInput& /*input*/) { return text; };
}

// Says what each operand holds.
using ExactCheck = std::function<void(CallBuilder&)>;

// How a result with no formula is compared. compared.h has functions that make one.
struct Comparison {
    // Whether it only adds products of its inputs, which whole numbers can make exact.
    bool is_sum_of_products;
    // Of its longest sum.
    Quantity terms;
    // The magnitude by which its errors grow.
    Quantity scale = 1;
};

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
    // For a bug report: what the manual asks of the documented calls for which that holds.
    Routine& states(Condition holds, std::string_view rule);
    // The manual asks that each pointer in an array be aligned, to 16 bytes at most.
    Routine& with_aligned_pointers();
    Routine& exact(ExactCheck check);
    // An exact check that is a product of two factors, and so can test more promises. Where
    // `sums_in_f32` holds, the manual promises that for a 16-bit result too.
    Routine& multiplies(ExactCheck check, Condition sums_in_f32 = {});
    // Where the manual or IEEE arithmetic promises that. It replaces an earlier condition.
    Routine& promises(Promise promise, Condition holds = always);
    // For one that is compared. A NaN in that input's last element reaches the output's last.
    Routine& passes_nan(std::string_view input);
    // For the operands to which no exact check gives a content.
    Routine& compared(Comparison how);
    // A size along which the routine treats all rows, columns or matrices alike, or the order of
    // a triangle that it updates.
    Routine& repeats_along(Quantity size);
    // For one on a packed triangle of order "n", which has no stride to vary. The calls for
    // comparison are of that routine on the full matrix, whose operands stand in the same order.
    Routine& compared_with(Routine on_full_matrix);
    // Each part of a call that is slow for its size: about that many seconds times the product of
    // these.
    Routine& takes(double seconds, std::vector<Quantity> factors);
    // For one that waits for the GPU, or reads its operands before the call under test.
    Routine& not_captured();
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
    // About how long its library takes to prepare a call.
    double set_up_seconds = 5e-5;
    Argument signature = in_turn({});

    std::vector<std::pair<Condition, std::string_view>> requirements;
    std::vector<std::pair<Condition, std::string_view>> stated_rules;
    Condition is_documented = always;
    ExactCheck exact_check;
    // That of its library, for every call that rounds.
    bool is_repeatable = false;
    std::map<Promise, Condition> promised;
    std::string_view nan_input;
    std::optional<Comparison> comparison;
    std::vector<Quantity> repeating_sizes;
    std::shared_ptr<const Routine> full_form;
    std::vector<std::pair<double, std::vector<Quantity>>> slow_parts;
    bool can_be_captured = true;
    Condition applies = always;
};

// One probe for several routines, or for several interfaces to one. The `shared` parameters
// replace the members' own of the same names.
Probe family(std::string_view name, std::string_view summary, const std::vector<Parameter>& shared,
             const std::vector<Routine>& members);

// Passes its arguments, and then adds the call itself to the plan.
void add_call(const Routine& routine, CallBuilder& call);

// Throws ValueError. A size is never cut to fit an interface.
void require_32_bits(const ProbeInput& input, std::string_view parameter,
                     std::string_view interface);

} // namespace culimit::routines
