#include "support/json_reader.h"

#include "support/rapid_json.h"

#include <rapidjson/document.h>

#include <charconv>

namespace culimit {
namespace {

using Node = rapidjson::Value;

// RapidJSON's own conversion of fractions is not exact.
struct TreeBuilder : rapidjson::Document {
    // The tree's strings are decoded in place in this copy.
    std::string text;

    // NOLINTNEXTLINE(readability-identifier-naming): RapidJSON's own name.
    bool RawNumber(const char* digits, rapidjson::SizeType length, bool /*copy*/) {
        const auto is_read_as = [&](auto& number) {
            const auto [end, error] = std::from_chars(digits, digits + length, number);
            return error == std::errc{} && end == digits + length;
        };
        u64 count = 0;
        i64 whole = 0;
        double real = 0;
        return is_read_as(count)   ? Uint64(count)
               : is_read_as(whole) ? Int64(whole)
                                   : is_read_as(real) && Double(real);
    }
};

std::string kind_of(const Node& node) {
    constexpr std::array kKinds{"null", "false", "true", "an object", "a list", "a string"};
    return node.IsUint64()   ? formatted("{}", node.GetUint64())
           : node.IsInt64()  ? formatted("{}", node.GetInt64())
           : node.IsNumber() ? formatted("{}", node.GetDouble())
                             : kKinds.at(node.GetType());
}

const Node& node_at(const void* node) {
    return *static_cast<const Node*>(node);
}

const Node& required(const void* node, bool (Node::*is_right)() const, std::string_view kind) {
    if (!(node_at(node).*is_right)()) {
        throw ValueError(formatted("expected {}, not {}", kind, kind_of(node_at(node))));
    }
    return node_at(node);
}

[[noreturn]] void refuse_whole(const Node& node, i64 least, u64 most) {
    throw ValueError(
        formatted("expected a whole number from {} to {}, not {}", least, most, kind_of(node)));
}

} // namespace

JsonDocument::JsonDocument(std::string_view text) {
    text = without_byte_order_mark(text);
    constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag |
                                rapidjson::kParseValidateEncodingFlag |
                                rapidjson::kParseNumbersAsStringsFlag;
    const auto tree = std::make_shared<TreeBuilder>();
    tree->text = padded_for_parsing(text);
    rapidjson::InsituStringStream input(tree->text.data());
    rapidjson::ParseResult result;
    auto parse = [&](const rapidjson::Document& /*tree*/) __attribute__((flatten)) {
        result = rapidjson::Reader().Parse<kFlags>(input, *tree);
        return !result.IsError();
    };
    tree->Populate(parse);
    // RapidJSON takes a NUL for the end.
    if (!result.IsError() && input.Tell() != text.size()) {
        result.Set(rapidjson::kParseErrorDocumentRootNotSingular, input.Tell());
    }
    if (result.IsError()) {
        const std::string_view before = text.substr(0, result.Offset());
        throw ValueError(formatted("parse error at line {}, column {}: {}",
                                   std::count(before.begin(), before.end(), '\n') + 1,
                                   before.size() - before.rfind('\n'),
                                   rapidjson::GetParseError_En(result.Code())));
    }
    root_ = std::static_pointer_cast<const Node>(tree);
}

bool JsonValue::flag() const {
    return required(node_, &Node::IsBool, "true or false").GetBool();
}

double JsonValue::number() const {
    return required(node_, &Node::IsNumber, "a number").GetDouble();
}

std::string_view JsonValue::text() const {
    const Node& node = required(node_, &Node::IsString, "a string");
    return {node.GetString(), node.GetStringLength()};
}

Scalar JsonValue::scalar() const {
    const Node& node = node_at(node_);
    return node.IsBool()     ? Scalar(flag())
           : node.IsDouble() ? Scalar(number())
           : node.IsNumber()
               ? Scalar(whole(std::numeric_limits<i64>::min(), std::numeric_limits<i64>::max()))
               : Scalar(std::string(text()));
}

i64 JsonValue::whole(i64 least, i64 most) const {
    const Node& node = node_at(node_);
    if (!node.IsInt64() || node.GetInt64() < least || node.GetInt64() > most) {
        refuse_whole(node, least, static_cast<u64>(most));
    }
    return node.GetInt64();
}

u64 JsonValue::count(u64 most) const {
    const Node& node = node_at(node_);
    if (!node.IsUint64() || node.GetUint64() > most) {
        refuse_whole(node, 0, most);
    }
    return node.GetUint64();
}

std::size_t JsonValue::items() const {
    return required(node_, &Node::IsArray, "a list").Size();
}

JsonValue JsonValue::item(std::size_t at) const {
    return JsonValue(node_at(node_).Begin() + at);
}

std::size_t JsonValue::members() const {
    return required(node_, &Node::IsObject, "an object").MemberCount();
}

std::pair<std::string_view, JsonValue> JsonValue::member(std::size_t at) const {
    const Node::Member& held = node_at(node_).MemberBegin()[static_cast<i64>(at)];
    return {{held.name.GetString(), held.name.GetStringLength()}, JsonValue(&held.value)};
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
    for (std::size_t at = 0; node_at(node_).IsObject() && at < members(); ++at) {
        if (const auto [name, value] = member(at); name == key) {
            return value;
        }
    }
    return std::nullopt;
}

} // namespace culimit
