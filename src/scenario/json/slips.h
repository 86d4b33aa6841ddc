// Says why a text is not JSON, in the words of the person who typed or saved it.
#pragma once

#include "support/rapid_json.h"

namespace culimit {

// `at` is where the parser stopped.
std::string explain_syntax(std::string_view text, std::size_t at, rapidjson::ParseErrorCode error);

} // namespace culimit
