// A JSON file as written: numbers keep their digits, and every value knows its place.
#pragma once

#include "support/errors.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace culimit {

inline constexpr std::size_t kDeepestJson = 32;
inline constexpr std::size_t kMostJsonValues = 1'000'000;
inline constexpr std::size_t kMostOperators = 1'000'000;

struct Place {
    std::shared_ptr<const std::string> file;
    std::size_t line = 0;
    // Such as "cases[2].params".
    std::string path;

    Place of_member(std::string_view key) const {
        return {file, line, path + "." + std::string(key)};
    }
    std::string describe() const;
    [[noreturn]] void fail(std::string_view cause) const;

    // Runs `work`, and gives this place to a ValueError that it throws.
    template <class Work> auto blame(Work&& work) const {
        try {
            return work();
        } catch (const ValueError& error) {
            fail(error.what());
        }
    }
};

struct JsonNode {
    enum class Kind { null, boolean, number, string, list, object };

    Kind kind = Kind::null;
    Place place;
    // Set in the members of an object.
    std::string key;
    // The text of a string, number or boolean.
    std::string text;
    std::vector<JsonNode> children;
    // Set in a number that has a digit and a comma right before it.
    bool follows_bare_comma = false;

    // These throw InputError where the value is of another kind.
    const std::string& string() const;
    const std::string& scalar() const;
    bool flag() const;
    const std::vector<JsonNode>& members() const;
    // A list's items; a lone value counts as a list of one.
    std::vector<const JsonNode*> one_or_many() const;

    const JsonNode* find(std::string_view name) const;
    // Null too where this is no object, which its reader will complain of.
    JsonNode* member(std::string_view name);
    const JsonNode& require(std::string_view name) const;
    void allow_only(const std::vector<std::string_view>& keys) const;
};

// Takes comments, trailing commas and a byte-order mark. Keys come in lower case, but for the names
// of vars, lists and parameters. Throws InputError, for a duplicate key too.
JsonNode parse_json(std::string_view text, const std::string& file);

} // namespace culimit
