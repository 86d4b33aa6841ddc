// Builds JsonNodes from nlohmann's parse events.
#include "scenario/json_node.h"
#include "scenario/json_slips.h"
#include "support/text.h"

#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace culimit {
namespace {

using Kind = JsonNode::Kind;

constexpr std::size_t kLongestKey = 128;
constexpr std::size_t kLongestPath = 200;

// With `builds` false it only looks for mistakes, so that a file past a limit takes little memory.
class TreeBuilder final : public nlohmann::json::json_sax_t {
public:
    TreeBuilder(std::string_view text, std::istringstream& stream, const std::string& file,
                bool builds)
        : text_(text), stream_(stream), file_(std::make_shared<const std::string>(file)),
          builds_(builds) {}

    JsonNode parse() {
        stream_.rdbuf()->pubseekpos(0);
        nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true);
        // The parser takes one for the file's end.
        if (const std::size_t nul = text_.find('\0'); nul != std::string_view::npos) {
            fail(nul, explain_syntax(text_, nul, "] "));
        }
        return std::move(root_);
    }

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
    bool string(string_t& value) override {
        // Each becomes a node of an expression, of far more than its one byte.
        operators_ +=
            static_cast<std::size_t>(std::count_if(value.begin(), value.end(), [](char letter) {
                return std::string_view("+-*/%^<>=(,&|").find(letter) != std::string_view::npos;
            }));
        require_within(operators_, kMostOperators, "operators");
        return add(Kind::string, value);
    }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        if (name.size() > kLongestKey) {
            fail(offset(),
                 formatted("a key is longer than the limit of {} characters", kLongestKey));
        }
        if (builds_ && !open_.back().keys.insert(name).second) {
            Place{file_, line_at(offset()), open_.back().node->place.path}.fail(
                formatted("duplicate key '{}'", name));
        }
        key_ = name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::size_t at = std::max<std::size_t>(position, 1) - 1;
        fail(at, explain_syntax(text_, at, error.what()));
    }

private:
    struct Open {
        JsonNode* node;
        std::set<std::string> keys;
    };

    [[noreturn]] void fail(std::size_t at, std::string_view cause) {
        Place{file_, line_at(at), {}}.fail(cause);
    }

    void require_within(std::size_t count, std::size_t limit, std::string_view things) {
        if (count > limit) {
            fail(offset(), formatted("more {} than the limit of {}", things, with_commas(limit)));
        }
    }

    std::size_t line_at(std::size_t at) {
        for (; counted_ < std::min(at, text_.size()); ++counted_) {
            line_ += text_[counted_] == '\n' ? 1U : 0U;
        }
        return line_;
    }

    // The parser has read one character past a number, perhaps a newline.
    std::size_t offset() {
        return static_cast<std::size_t>(
                   stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) -
               1;
    }

    bool add(Kind kind, const std::string& text) {
        require_within(++values_, kMostJsonValues, "values");
        if (!builds_) {
            return true;
        }
        JsonNode node{.kind = kind, .place = {file_, line_at(offset()), {}}, .text = text};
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
        node.place.path = cut_to(std::move(node.place.path), kLongestPath);
        node.place.path.shrink_to_fit();
        parent.children.push_back(std::move(node));
        return true;
    }

    bool open(Kind kind) {
        add(kind, {});
        if (open_.size() == kDeepestJson) {
            fail(offset(), formatted("nested deeper than the limit of {}", kDeepestJson));
        }
        open_.push_back(
            {open_.empty() || !builds_ ? &root_ : &open_.back().node->children.back(), {}});
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    std::string_view text_;
    std::istringstream& stream_;
    std::shared_ptr<const std::string> file_;
    bool builds_;
    JsonNode root_;
    std::vector<Open> open_;
    std::string key_;
    std::size_t values_ = 0;
    std::size_t operators_ = 0;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
};

} // namespace

JsonNode parse_json(std::string_view text, const std::string& file) {
    std::istringstream stream{std::string(text)};
    TreeBuilder(text, stream, file, /*builds=*/false).parse();
    return TreeBuilder(text, stream, file, /*builds=*/true).parse();
}

} // namespace culimit
