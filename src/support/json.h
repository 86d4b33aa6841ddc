// Structs to and from JSON. A struct lists its keys once, for both directions:
//     static void fields(auto& self, auto&& visit) { visit("key", self.member); ... }
// This header is heavy: include it only where JSON is read or written.
#pragma once

#include "support/json_text.h"
#include "support/names.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <utility>
#include <variant>

namespace culimit {

using Json = nlohmann::ordered_json;

namespace json_detail {

template <class T> inline constexpr bool kIsOptional = false;
template <class T> inline constexpr bool kIsOptional<std::optional<T>> = true;
template <class T> inline constexpr bool kIsList = false;
template <class T> inline constexpr bool kIsList<std::vector<T>> = true;
template <class T> inline constexpr bool kIsNamed = false;
template <class T> inline constexpr bool kIsNamed<Named<T>> = true;
template <class T>
inline constexpr bool kIsPlain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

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

// An ordered object that grows copies all that it holds.
inline Json::object_t roomy_object(std::size_t members) {
    Json::object_t object;
    object.reserve(members);
    return object;
}

// The library would cut a fraction, and wrap what does not fit.
template <class T> T decode_integer(const Json& json) {
    const bool fits = json.is_number_unsigned()
                          ? std::in_range<T>(json.get<u64>())
                          : json.is_number_integer() && std::in_range<T>(json.get<i64>());
    if (!fits) {
        throw ValueError(formatted("expected a whole number from {} to {}, not {}",
                                   std::numeric_limits<T>::min(), std::numeric_limits<T>::max(),
                                   json.is_number() ? json.dump() : json.type_name()));
    }
    return json.get<T>();
}

inline Scalar decode_scalar(const Json& json) {
    if (json.is_boolean()) {
        return json.get<bool>();
    }
    if (json.is_number_integer()) {
        return decode_integer<i64>(json);
    }
    return json.is_number() ? Scalar(json.get<double>()) : Scalar(json.get<std::string>());
}

} // namespace json_detail

template <class T> Json encode(const T& value) {
    using namespace json_detail;
    if constexpr (kIsPlain<T>) {
        return value;
    } else if constexpr (std::is_enum_v<T>) {
        return name_of(value);
    } else if constexpr (kIsOptional<T>) {
        return encode(*value);
    } else if constexpr (std::is_same_v<T, Scalar>) {
        return std::visit([](const auto& held) { return Json(held); }, value);
    } else if constexpr (kIsNamed<T>) {
        Json::object_t object = roomy_object(value.size());
        for (const auto& [key, member] : value) {
            object[key] = encode(member);
        }
        return Json(std::move(object));
    } else if constexpr (kIsList<T>) {
        Json list = Json::array();
        for (const auto& item : value) {
            list.push_back(encode(item));
        }
        return list;
    } else {
        std::size_t members = 0;
        T::fields(value, [&](const char* /*key*/, const auto& member) {
            members += applies(member) ? 1 : 0;
        });
        Json::object_t object = roomy_object(members);
        T::fields(value, [&](const char* key, const auto& member) {
            if (applies(member)) {
                object.emplace_back(key, encode(member));
            }
        });
        return Json(std::move(object));
    }
}

// Throws Json::exception or ValueError for a value of the wrong shape.
template <class T> T decode(const Json& json) {
    using namespace json_detail;
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        return decode_integer<T>(json);
    } else if constexpr (kIsPlain<T>) {
        return json.get<T>();
    } else if constexpr (std::is_enum_v<T>) {
        return parse_name<T>("word", json.get<std::string>());
    } else if constexpr (kIsOptional<T>) {
        return decode<typename T::value_type>(json);
    } else if constexpr (std::is_same_v<T, Scalar>) {
        return decode_scalar(json);
    } else if constexpr (kIsNamed<T>) {
        T values;
        for (const auto& [key, member] : json.get_ref<const Json::object_t&>()) {
            values.emplace_back(key, decode<typename T::value_type::second_type>(member));
        }
        return values;
    } else if constexpr (kIsList<T>) {
        T values;
        for (const Json& item : json.get_ref<const Json::array_t&>()) {
            values.push_back(decode<typename T::value_type>(item));
        }
        return values;
    } else {
        const auto& object = json.get_ref<const Json::object_t&>();
        T value{};
        T::fields(value, [&]<class Member>(const char* key, Member& member) {
            if (const auto found = object.find(key); found != object.end()) {
                member = decode<Member>(found->second);
            }
        });
        return value;
    }
}

// Paths and environment variables need not be UTF-8, and must not cost the report.
inline std::string dump(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class T> std::string to_json_text(const T& value, int indent) {
    return dump(encode(value), indent);
}

template <class T> T from_json_text(std::string_view text) {
    try {
        return decode<T>(Json::parse(text));
    } catch (const Json::exception& error) {
        throw ValueError(error.what());
    }
}

} // namespace culimit

#define CULIMIT_JSON_TEXT(Type)                                       \
    template std::string to_json_text(const Type& value, int indent); \
    template Type from_json_text(std::string_view text)
