// Builds JsonNodes from nlohmann's parse events.
#include "scenario/json_node.h"
#include "support/text.h"

#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace culimit {
namespace {

using Kind = JsonNode::Kind;

constexpr std::size_t kLongestKey = 128;

// The slips that people make, in their words; otherwise the parser's own.
std::string explain_syntax(std::string_view text, std::size_t at, std::string_view message) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        return "the file is UTF-16; save it as UTF-8";
    }
    if (trimmed(text).empty()) {
        return "the file is empty";
    }
    const std::string_view here = text.substr(std::min(at, text.size()));
    if (here.starts_with("“") || here.starts_with("”") || here.starts_with("‘")) {
        return "smart quotes; JSON needs straight double quotes (\")";
    }
    if ((here.starts_with('}') || here.starts_with(']')) &&
        trimmed(text.substr(0, at)).ends_with(',')) {
        return formatted("trailing comma before '{}'", here[0]);
    }
    if (here.starts_with('\'')) {
        return "single quotes; JSON needs double quotes (\")";
    }
    constexpr std::size_t kLongestShown = 200;
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
    const bool after_digits =
        message.starts_with("unexpected number literal") || here.find_first_of("^*<") == 0;
    return formatted(
        "not valid JSON: {}{}", message.substr(0, kLongestShown),
        after_digits ? " (numbers take no thousands separators; expressions go in quotes)" : "");
}

class TreeBuilder final : public nlohmann::json::json_sax_t {
public:
    TreeBuilder(std::string_view text, std::istringstream& stream, const std::string& file)
        : text_(text), stream_(stream), file_(std::make_shared<const std::string>(file)) {}

    JsonNode take_root() { return std::move(root_); }

    bool null() override { return add(Kind::null, {}); }
    bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override {
        return add(Kind::number, std::to_string(value));
    }
    bool number_unsigned(number_unsigned_t value) override {
        return add(Kind::number, std::to_string(value));
    }
    bool number_float(number_float_t /*rounded*/, const string_t& digits) override {
        return add(Kind::number, digits);
    }
    bool string(string_t& value) override { return add(Kind::string, value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        const Place place{file_, current_line(), open_.back().node->place.path};
        if (name.size() > kLongestKey) {
            place.fail(formatted("a key is longer than the limit of {} characters", kLongestKey));
        }
        if (!open_.back().keys.insert(name).second) {
            place.fail(formatted("duplicate key '{}'", name));
        }
        key_ = name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::size_t at = std::max<std::size_t>(position, 1) - 1;
        Place{file_, line_at(at), {}}.fail(explain_syntax(text_, at, error.what()));
    }

private:
    struct Open {
        JsonNode* node;
        std::set<std::string> keys;
    };

    std::size_t line_at(std::size_t offset) {
        for (; counted_ < std::min(offset, text_.size()); ++counted_) {
            line_ += text_[counted_] == '\n' ? 1U : 0U;
        }
        return line_;
    }

    // The parser has read one character past a number, perhaps a newline.
    std::size_t current_line() {
        return line_at(
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) -
            1);
    }

    bool add(Kind kind, const std::string& text) {
        JsonNode node{.kind = kind, .place = {file_, current_line(), {}}, .text = text};
        if (++values_ > kMostJsonValues) {
            node.place.fail(
                formatted("more values than the limit of {}", with_commas(kMostJsonValues)));
        }
        if (open_.empty()) {
            root_ = std::move(node);
            return true;
        }
        JsonNode& parent = *open_.back().node;
        const std::string& path = parent.place.path;
        if (parent.kind == Kind::object) {
            node.key = key_;
            node.place.path = path.empty() ? key_ : path + "." + key_;
        } else {
            node.place.path = formatted("{}[{}]", path, parent.children.size());
        }
        parent.children.push_back(std::move(node));
        return true;
    }

    bool open(Kind kind) {
        add(kind, {});
        JsonNode& node = open_.empty() ? root_ : open_.back().node->children.back();
        if (open_.size() == kDeepestJson) {
            node.place.fail(formatted("nested deeper than the limit of {}", kDeepestJson));
        }
        open_.push_back({&node, {}});
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    std::string_view text_;
    std::istringstream& stream_;
    std::shared_ptr<const std::string> file_;
    JsonNode root_;
    std::vector<Open> open_;
    std::string key_;
    std::size_t values_ = 0;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
};

} // namespace

JsonNode parse_json(std::string_view text, const std::string& file) {
    std::istringstream stream{std::string(text)};
    TreeBuilder builder(text, stream, file);
    nlohmann::json::sax_parse(stream, &builder, nlohmann::json::input_format_t::json,
                              /*strict=*/true,
                              /*ignore_comments=*/true);
    return builder.take_root();
}

} // namespace culimit
