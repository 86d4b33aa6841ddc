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
    Draft(const Plan& drafted, const Sizes& its_sizes)
        : plan(drafted), sizes(its_sizes), listing(drafted) {}

    const Array& array(BufferId buffer) const { return arrays.at(buffer); }

    // Gives the name of a function of (i, j, b) with that body. It is named after the first operand
    // that needs it.
    std::string function_for(const Buffer& operand, const std::string& body) {
        std::string& name = entry_named(function_names, body);
        if (name.empty()) {
            name = operand.name.substr(0, operand.name.find("_compact")) + "_at";
            functions.push_back(
                formatted("__device__ int64_t {}(int64_t i, int64_t j, int64_t b) {{ return {}; }}",
                          name, body));
        }
        return name;
    }

    // A declaration that statements may share.
    void declare_once(const std::string& line) { add_missing(lines, {line}); }

    const Plan& plan;
    const Sizes& sizes;
    // For its files, headers and libraries.
    Listing listing;
    std::map<BufferId, Array> arrays;
    std::vector<std::string> functions;
    Named<std::string> function_names;
    std::vector<std::string> lines;
};

} // namespace culimit
