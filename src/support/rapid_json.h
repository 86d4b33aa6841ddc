// RapidJSON's reader, with one mend.
#pragma once

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <string>
#include <string_view>

// RapidJSON 1.1.0's own version adds to a null pointer while the stack is empty.
template <>
template <typename T>
void rapidjson::internal::Stack<rapidjson::CrtAllocator>::Reserve(std::size_t count) {
    if (GetCapacity() - GetSize() < sizeof(T) * count) {
        Expand<T>(count);
    }
}

namespace culimit {

// A copy that RapidJSON can parse in place. Its check of a character that is cut short reads up to
// that character's full length.
inline std::string padded_for_parsing(std::string_view text) {
    constexpr std::size_t kPadding = 4;
    std::string copy;
    copy.reserve(text.size() + kPadding);
    copy.assign(text).append(kPadding, '\0');
    return copy;
}

} // namespace culimit
