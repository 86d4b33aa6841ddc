// The plain structs of kernels/ as C++ initializers, member by member, so that none is left out.
#pragma once

#include "kernels/divider.cuh"
#include "support/text.h"

namespace culimit {

template <class T> std::string initializer_of(const T& value);

// Calls `visit` with each member. A struct takes as many empty initializers as it has members, and
// no more, and a binding with too few names does not compile.
template <class T> auto with_members(const T& value, const auto& visit) {
    if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h, i, j, k] = value;
        return visit(a, b, c, d, e, f, g, h, i, j, k);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h, i, j] = value;
        return visit(a, b, c, d, e, f, g, h, i, j);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h, i] = value;
        return visit(a, b, c, d, e, f, g, h, i);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g, h] = value;
        return visit(a, b, c, d, e, f, g, h);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f, g] = value;
        return visit(a, b, c, d, e, f, g);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e, f] = value;
        return visit(a, b, c, d, e, f);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}}; }) {
        const auto& [a, b, c, d, e] = value;
        return visit(a, b, c, d, e);
    } else if constexpr (requires { T{{}, {}, {}, {}}; }) {
        const auto& [a, b, c, d] = value;
        return visit(a, b, c, d);
    } else if constexpr (requires { T{{}, {}, {}}; }) {
        const auto& [a, b, c] = value;
        return visit(a, b, c);
    } else {
        const auto& [a, b] = value;
        return visit(a, b);
    }
}

template <class T> std::string initializer_of(const T& value) {
    if constexpr (std::is_array_v<T>) {
        std::vector<std::string> items;
        for (const auto& item : value) {
            items.push_back(initializer_of(item));
        }
        while (!items.empty() && items.back() == "0") {
            items.pop_back();
        }
        return "{" + joined(items, ", ") + "}";
    } else if constexpr (std::is_same_v<T, Divider>) {
        return formatted("divider({})", value.divisor);
    } else if constexpr (std::is_same_v<T, u64>) {
        // The largest are salts and masks.
        return value == ~u64{0}   ? "~0UL"
               : value >> 40 != 0 ? formatted("{:#x}UL", value)
                                  : formatted("{}", value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return formatted("{:#}", value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return formatted("{}", value);
    } else {
        return with_members(value, [](const auto&... members) {
            return "{" + joined(std::vector{initializer_of(members)...}, ", ") + "}";
        });
    }
}

} // namespace culimit
