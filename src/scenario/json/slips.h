// Says why a text is not JSON, in the words of the person who typed or saved it.
#pragma once

#include <string>

namespace culimit {

// `at` is where the parser stopped, and `message` is its own cause, if it gave one.
std::string explain_syntax(std::string_view text, std::size_t at, std::string_view message);

} // namespace culimit
