// Structs as JSON text, for code that should not pay for json.h. A file that does include json.h
// makes these for a type with CULIMIT_JSON_TEXT(Type).
#pragma once

#include <string>
#include <string_view>

namespace culimit {

template <class T> std::string to_json_text(const T& value);

// Throws ValueError.
template <class T> T from_json_text(std::string_view text);

} // namespace culimit
