#include "scenario/json/node.h"

#include "support/names.h"

namespace culimit {

std::string Place::describe() const {
    return formatted("{}:{}{}{}", *file, line, path.empty() ? "" : ": ", path);
}

void Place::fail(std::string_view cause) const {
    throw InputError(formatted("{}: {}", describe(), cause));
}

const std::string& JsonNode::string() const {
    if (kind != Kind::string) {
        place.fail("expected text in double quotes");
    }
    return text;
}

const std::string& JsonNode::scalar() const {
    if (kind == Kind::null || kind == Kind::list || kind == Kind::object) {
        place.fail(formatted("expected a single value, not {}", kind == Kind::null ? "null"
                                                                : kind == Kind::list
                                                                    ? "a list"
                                                                    : "an object"));
    }
    return text;
}

bool JsonNode::flag() const {
    const std::string word = lowered(trimmed(text));
    if (word != "true" && word != "false") {
        place.fail("expected true or false");
    }
    return word == "true";
}

const std::vector<JsonNode>& JsonNode::members() const {
    if (kind != Kind::object) {
        place.fail("expected an object: { ... }");
    }
    return children;
}

std::vector<const JsonNode*> JsonNode::one_or_many() const {
    if (kind != Kind::list) {
        return {this};
    }
    if (children.empty()) {
        place.fail("the list is empty");
    }
    std::vector<const JsonNode*> items;
    items.reserve(children.size());
    for (const JsonNode& child : children) {
        items.push_back(&child);
    }
    return items;
}

const JsonNode* JsonNode::find(std::string_view name) const {
    for (const JsonNode& member : members()) {
        if (member.key == name) {
            return &member;
        }
    }
    return nullptr;
}

JsonNode* JsonNode::member(std::string_view name) {
    const auto found = std::ranges::find(children, name, &JsonNode::key);
    return kind == Kind::object && found != children.end() ? &*found : nullptr;
}

const JsonNode& JsonNode::require(std::string_view name) const {
    const JsonNode* const member = find(name);
    if (member == nullptr) {
        place.fail(formatted("missing key '{}'", name));
    }
    return *member;
}

void JsonNode::allow_only(const std::vector<std::string_view>& keys) const {
    for (const JsonNode& member : members()) {
        if (!contains(keys, member.key)) {
            Place{place.file, member.place.line, place.path}.fail(
                unknown_word("key", member.key, keys));
        }
    }
}

} // namespace culimit
