// The built-in known bugs, by who will meet them.
#pragma once

#include "output/formats/document.h"

#include <optional>

namespace culimit {

// With those first that ordinary code meets. A terminal has no room for the details of each.
Document bug_catalogue(bool with_details);

// The bug that has an entry of that name, if any.
std::optional<Document> bug_page(std::string_view name);

// The message for a name that no entry has.
std::string unknown_bug(std::string_view name);

} // namespace culimit
