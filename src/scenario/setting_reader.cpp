#include "scenario/setting_reader.h"

#include "model/data/type_names.h"

#include <charconv>
#include <cmath>
#include <set>

namespace culimit {
namespace {

void require_number(const JsonNode& node, const Parameter* parameter) {
    if (parameter != nullptr && parameter->kind != ParameterKind::number) {
        node.place.fail(formatted("'{}' is not a number, so it has no range; list its values",
                                  parameter->name));
    }
}

// An expression without the no-break spaces that copying from a page brings.
std::string as_typed(std::string_view written) {
    std::string text(written);
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
        for (std::size_t at = text.find(space); at < kLongestExpression;
             at = text.find(space, at)) {
            text.replace(at, space.size(), 1, ' ');
        }
    }
    text = trimmed(text);
    const std::size_t digits = text.find_first_not_of("0123456789");
    if (digits >= 1 && digits <= 3 && text[0] != '0' && text.substr(digits) == ".000") {
        throw ValueError(
            formatted("'{0}.000' is ambiguous; write {0} or {0}000", text.substr(0, digits)));
    }
    return text;
}

// To the microsecond.
Number seconds_of(const std::string& written) {
    constexpr double kLongest = 366 * 24 * 3600;
    const double seconds = parse_duration_or_zero(written);
    if (seconds > kLongest) {
        throw ValueError(formatted("'{}' is longer than the limit of a year", written));
    }
    return Number(std::llround(seconds * 1e6)) * Number(10).to_the_power(-6);
}

Setting beside(const Setting& centre, int offset) {
    if (const std::optional<i64> value = plain_integer(centre.written)) {
        return make_setting(centre.place, formatted("{}", i128{*value} + offset));
    }
    Setting near = make_setting(centre.place, formatted("({}){:+}", centre.written, offset));
    near.written = formatted("{}{:+}", centre.written, offset);
    return near;
}

std::vector<Setting> read_around(const JsonNode& node) {
    std::vector<Setting> values;
    std::set<std::string> seen;
    for (const JsonNode* const item : node.one_or_many()) {
        const Setting centre = read_setting(*item);
        for (const Setting& value : {beside(centre, -1), centre, beside(centre, 1)}) {
            if (seen.insert(value.written).second) {
                values.push_back(value);
            }
        }
    }
    return values;
}

SweepRange read_range(const JsonNode& node) {
    const JsonNode* const step = node.find("step");
    const JsonNode* const factor = node.find("factor");
    if (step != nullptr && factor != nullptr) {
        node.place.fail("give 'step' or 'factor', not both");
    }
    const JsonNode* const stride = factor != nullptr ? factor : step;
    return {read_setting(node.require("from")), read_setting(node.require("to")),
            stride != nullptr ? read_setting(*stride) : make_setting(node.place, "1"),
            factor != nullptr};
}

} // namespace

Setting make_setting(const Place& place, std::string_view written, const Parameter* parameter) {
    return place.blame([&] {
        if (parameter != nullptr && parameter->kind == ParameterKind::choice) {
            const auto& choices = parameter->choices;
            const std::string word(choices[choose_word(parameter->name, written, choices)]);
            return Setting{place, word, {.constant = Word{word, &choices}}};
        }
        if (parameter != nullptr && parameter->kind == ParameterKind::text) {
            // A hunt may store a program that it could not shrink.
            const std::size_t longest =
                (parameter->name == kProgramProbe ? 8 : 1) * kLongestExpression;
            if (trimmed(written).empty() || written.size() > longest) {
                throw ValueError(
                    formatted("'{}' has 1 to {} characters", parameter->name, longest));
            }
            return Setting{place, trimmed(written), {.constant = Word{trimmed(written)}}};
        }
        const std::string plain = as_typed(written);
        if (parameter != nullptr && parameter->kind == ParameterKind::duration) {
            return Setting{place, plain, {.constant = seconds_of(plain)}};
        }
        return Setting{place, plain, parse_expression(plain)};
    });
}

Setting read_setting(const JsonNode& node, const Parameter* parameter) {
    if (node.kind == JsonNode::Kind::boolean && parameter != nullptr &&
        parameter->kind == ParameterKind::number) {
        node.place.fail(formatted("expected a number, not {}", node.text));
    }
    return make_setting(node.place, node.scalar(), parameter);
}

std::optional<i64> plain_integer(const std::string& written) {
    i64 value = 0;
    const char* const end = written.data() + written.size();
    const auto [stop, error] = std::from_chars(written.data(), end, value);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

SweepAxis read_axis(const JsonNode& node, const Parameter* parameter) {
    if (parameter != nullptr && (parameter->name == "source" || parameter->name == "python")) {
        node.place.fail(
            formatted("'{}' cannot be swept; write a case for each value", parameter->name));
    }
    if (node.kind != JsonNode::Kind::object) {
        std::vector<Setting> values;
        for (const JsonNode* const item : node.one_or_many()) {
            values.push_back(read_setting(*item, parameter));
        }
        return {node.key, std::move(values)};
    }
    require_number(node, parameter);
    node.allow_only({"around", "from", "to", "step", "factor"});
    const JsonNode* const around = node.find("around");
    if (around == nullptr) {
        return {node.key, read_range(node)};
    }
    if (node.members().size() != 1) {
        node.place.fail("'around' stands alone; it takes no 'from', 'to', 'step' or 'factor'");
    }
    return {node.key, read_around(*around)};
}

SearchSpec read_search(const JsonNode& node, const Probe& probe) {
    if (node.members().size() != 1) {
        node.place.fail("a search bisects exactly one range");
    }
    const JsonNode& range = node.members().front();
    require_number(range, probe.find(range.key));
    range.allow_only({"from", "to"});
    return {range.key, read_setting(range.require("from")), read_setting(range.require("to"))};
}

} // namespace culimit
