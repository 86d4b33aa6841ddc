// Named lists of values, which a sweep uses as {"list": NAME}.
#pragma once

#include "scenario/json/node.h"
#include "scenario/user_code/gather_program.h"

#include <span>

namespace culimit {

// It is shown each list of values as it was written.
using ListReviewer = std::function<void(const JsonNode&)>;

inline constexpr std::string_view kBuiltInLists = "built-in-lists.json";

// Puts the values in the place of each use, in the sweeps of a scenario. `read` gives the files
// that it includes. Throws InputError.
void expand_lists(JsonNode& scenario, const SourceReader& read, const ListReviewer& review);

// Whether a file has lists for others to include, and no cases.
bool holds_only_lists(const JsonNode& root);

// The entries of its "cases", whatever they hold.
std::span<JsonNode> case_entries(JsonNode& scenario);

} // namespace culimit
