// Structs to and from JSON. A struct lists its keys once, for both directions:
//     static void fields(auto& self, auto&& visit) { visit("key", self.member); ... }
// This header is heavy: include it only where JSON is read or written.
#pragma once

#include "support/json_reader.h"
#include "support/json_text.h"
#include "support/names.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <utility>
#include <variant>

namespace culimit {

using Json = nlohmann::ordered_json;

// Paths and environment variables need not be UTF-8, and must not cost the report.
inline std::string dump(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

namespace json_detail {

template <class T> inline constexpr bool kIsOptional = false;
template <class T> inline constexpr bool kIsOptional<std::optional<T>> = true;
template <class T> inline constexpr bool kIsList = false;
template <class T> inline constexpr bool kIsList<std::vector<T>> = true;
template <class T> inline constexpr bool kIsNamed = false;
template <class T> inline constexpr bool kIsNamed<Named<T>> = true;

// Keys that do not apply are left out.
template <class T> bool applies(const T& value) {
    if constexpr (kIsOptional<T>) {
        return value.has_value();
    } else if constexpr (kIsList<T> || std::is_same_v<T, std::string>) {
        return !value.empty();
    } else {
        return true;
    }
}

inline void append_string(std::string& text, std::string_view string) {
    const auto is_plain = [](char letter) {
        return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    std::all_of(string.begin(), string.end(), is_plain)
        ? text.append(1, '"').append(string).append(1, '"')
        : text.append(dump(string));
}

// Straight to text, since a hunt writes thousands of jobs and results a second.
template <class T> void append(std::string& text, const T& value) {
    [[maybe_unused]] auto add = [&text, is_first = true](std::string_view key,
                                                         const auto& member) mutable {
        append_string(text.append(std::exchange(is_first, false) ? "" : ","), key);
        append(text += ':', member);
    };
    if constexpr (std::is_same_v<T, std::string>) {
        append_string(text, value);
    } else if constexpr (std::is_same_v<T, bool>) {
        text += value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
        text += std::to_string(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        text += dump(value);
    } else if constexpr (std::is_enum_v<T>) {
        append_string(text, name_of(value));
    } else if constexpr (kIsOptional<T>) {
        append(text, *value);
    } else if constexpr (std::is_same_v<T, Scalar>) {
        std::visit([&](const auto& held) { append(text, held); }, value);
    } else if constexpr (kIsNamed<T>) {
        text += '{';
        for (const auto& [key, member] : value) {
            if (find_named(value, key) == &member) {
                add(key, member);
            }
        }
        text += '}';
    } else if constexpr (kIsList<T>) {
        text += '[';
        for (std::size_t at = 0; at < value.size(); ++at) {
            append<typename T::value_type>(text.append(at == 0 ? "" : ","), value[at]);
        }
        text += ']';
    } else {
        text += '{';
        T::fields(value, [&](const char* key, const auto& member) {
            if (applies(member)) {
                add(key, member);
            }
        });
        text += '}';
    }
}

} // namespace json_detail

template <class T> std::string to_json_text(const T& value) {
    std::string text;
    json_detail::append(text, value);
    return text;
}

template <class T> Json encode(const T& value) {
    return Json::parse(to_json_text(value));
}

// Throws ValueError for a value of the wrong shape.
template <class T> T decode(JsonValue json) {
    using namespace json_detail;
    if constexpr (std::is_same_v<T, bool>) {
        return json.flag();
    } else if constexpr (std::is_unsigned_v<T>) {
        return static_cast<T>(json.count(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(
            json.whole(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(json.number());
    } else if constexpr (std::is_same_v<T, std::string>) {
        return T(json.text());
    } else if constexpr (std::is_enum_v<T>) {
        return parse_name<T>("word", json.text());
    } else if constexpr (kIsOptional<T>) {
        return decode<typename T::value_type>(json);
    } else if constexpr (std::is_same_v<T, Scalar>) {
        return json.scalar();
    } else if constexpr (kIsNamed<T>) {
        T values(json.members());
        for (std::size_t at = 0; at < values.size(); ++at) {
            const auto [key, member] = json.member(at);
            values[at] = {std::string(key), decode<typename T::value_type::second_type>(member)};
        }
        return values;
    } else if constexpr (kIsList<T>) {
        T values;
        values.reserve(json.items());
        while (values.size() < json.items()) {
            values.push_back(decode<typename T::value_type>(json.item(values.size())));
        }
        return values;
    } else {
        T value{};
        for (std::size_t at = 0, count = json.members(); at < count; ++at) {
            const std::pair<std::string_view, JsonValue> held = json.member(at);
            T::fields(value, [&]<class Member>(const auto& key, Member& member) {
                if (held.first.size() == std::size(key) - 1 && held.first == key) {
                    member = decode<Member>(held.second);
                }
            });
        }
        return value;
    }
}

template <class T> T from_json_text(std::string_view text) {
    return decode<T>(JsonDocument(text).root());
}

} // namespace culimit

#define CULIMIT_JSON_TEXT(Type)                           \
    template std::string to_json_text(const Type& value); \
    template Type from_json_text(std::string_view text)
