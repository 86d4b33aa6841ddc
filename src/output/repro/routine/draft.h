// One case of a library routine as the statements of a function, and what they need before it.
#pragma once

#include "output/repro/listing.h"
#include "output/repro/routine/array.h"

#include <map>

namespace culimit {

// Spare memory before an operand, in places of its buffer.
struct Margin {
    u64 places;
    bool is_also_after;
};

// What a reproducer must do for its failure to show as it did.
struct Precautions {
    // By operand.
    Named<Margin> margins;
    // The output around which it looks for stray writes.
    std::string watched_output;
    // An input that the call changed.
    std::string checked_input;
};

struct Draft {
    Draft(const Probe& routine, const Named<Scalar>& params, const Plan& drafted)
        : plan(drafted), sizes(routine, params), listing(drafted) {}

    const Array& array(BufferId buffer) const { return arrays.at(buffer); }

    // Gives the name of a constant with that value, which is declared unless an earlier one has it.
    std::string declare(std::string_view type, const std::string& name,
                        const std::string& initializer) {
        std::string& declared =
            entry_named(listing.declared_data, formatted("{}{}", type, initializer));
        if (declared.empty()) {
            const bool is_taken = std::ranges::any_of(
                listing.declared_data, [&](const auto& other) { return other.second == name; });
            declared = is_taken ? name + "_after" : name;
            lines.push_back(formatted("const {} {}{};", type, declared, initializer));
        }
        return declared;
    }

    const Plan& plan;
    Sizes sizes;
    // For its files, headers and libraries.
    Listing listing;
    std::map<BufferId, Array> arrays;
    std::vector<std::string> lines;
};

} // namespace culimit
