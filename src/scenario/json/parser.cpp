// Builds JsonNodes, once a first walk has found the text within its limits.
#include "scenario/json/events.h"
#include "support/names.h"

#include <set>

namespace culimit {
namespace {

constexpr std::size_t kLongestKey = 128;
constexpr std::size_t kLongestPath = 200;
constexpr std::array kKeysOfNames{"vars", "lists", "params", "sweep", "search"};

// It keeps nothing, so that a file past a limit takes little memory.
class LimitCheck final : public JsonEvents {
public:
    using JsonEvents::JsonEvents;

private:
    void require_within(std::size_t count, std::size_t limit, std::string_view things) {
        if (count > limit) {
            here().fail(formatted("more {} than the limit of {}", things, with_commas(limit)));
        }
    }

    void key(std::string_view name) override {
        if (name.size() > kLongestKey) {
            here().fail(formatted("a key is longer than the limit of {} characters", kLongestKey));
        }
    }

    void add(Kind kind, std::string_view text) override {
        if (kind == Kind::string) {
            // Each becomes a node of an expression, of far more than its one byte.
            operators_ += static_cast<std::size_t>(std::ranges::count_if(text, [](char letter) {
                return std::string_view("+-*/%^<>=(,&|").find(letter) != std::string_view::npos;
            }));
            require_within(operators_, kMostOperators, "operators");
        }
        require_within(++values_, kMostJsonValues, "values");
    }

    void open(Kind kind) override {
        add(kind, {});
        if (++depth_ > kDeepestJson) {
            here().fail(formatted("nested deeper than the limit of {}", kDeepestJson));
        }
    }

    void close() override { --depth_; }

    std::size_t values_ = 0;
    std::size_t operators_ = 0;
    std::size_t depth_ = 0;
};

class TreeBuilder final : public JsonEvents {
public:
    using JsonEvents::JsonEvents;

    JsonNode build() {
        walk();
        return std::move(root_);
    }

private:
    struct Open {
        JsonNode* node;
        // Its keys are the user's names or a probe's, where letter case can matter.
        bool holds_names;
        std::set<std::string> keys;
    };

    void key(std::string_view name) override {
        key_ = open_.back().holds_names ? std::string(name) : lowered(name);
        if (!open_.back().keys.insert(key_).second) {
            Place place = here();
            place.path = open_.back().node->place.path;
            place.fail(formatted("duplicate key '{}'", name));
        }
    }

    void add(Kind kind, std::string_view text) override {
        JsonNode node{.kind = kind,
                      .place = here(),
                      .text = std::string(text),
                      .follows_bare_comma = kind == Kind::number && number_follows_bare_comma()};
        if (open_.empty()) {
            root_ = std::move(node);
            return;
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
    }

    void open(Kind kind) override {
        add(kind, {});
        JsonNode& node = open_.empty() ? root_ : open_.back().node->children.back();
        const bool holds_names =
            !open_.empty() && !open_.back().holds_names && contains(kKeysOfNames, node.key);
        open_.push_back({&node, holds_names, {}});
    }

    void close() override { open_.pop_back(); }

    JsonNode root_;
    std::vector<Open> open_;
    std::string key_;
};

} // namespace

JsonNode parse_json(std::string_view text, const std::string& file) {
    text = without_byte_order_mark(text);
    LimitCheck(text, file).walk();
    return TreeBuilder(text, file).build();
}

} // namespace culimit
