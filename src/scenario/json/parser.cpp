// Builds JsonNodes, once a first walk has found the text within its limits.
#include "scenario/json/events.h"
#include "support/text.h"

#include <set>

namespace culimit {
namespace {

constexpr std::size_t kLongestKey = 128;
constexpr std::size_t kLongestPath = 200;

// It keeps nothing, so that a file past a limit takes little memory.
class LimitCheck final : public JsonEvents {
public:
    using JsonEvents::JsonEvents;

    bool string(string_t& value) override {
        // Each becomes a node of an expression, of far more than its one byte.
        operators_ +=
            static_cast<std::size_t>(std::count_if(value.begin(), value.end(), [](char letter) {
                return std::string_view("+-*/%^<>=(,&|").find(letter) != std::string_view::npos;
            }));
        require_within(operators_, kMostOperators, "operators");
        return add(Kind::string, value);
    }

    bool key(string_t& name) override {
        if (name.size() > kLongestKey) {
            here().fail(formatted("a key is longer than the limit of {} characters", kLongestKey));
        }
        return true;
    }

private:
    void require_within(std::size_t count, std::size_t limit, std::string_view things) {
        if (count > limit) {
            here().fail(formatted("more {} than the limit of {}", things, with_commas(limit)));
        }
    }

    bool add(Kind /*kind*/, const std::string& /*text*/) override {
        require_within(++values_, kMostJsonValues, "values");
        return true;
    }

    bool open(Kind kind) override {
        add(kind, {});
        if (++depth_ > kDeepestJson) {
            here().fail(formatted("nested deeper than the limit of {}", kDeepestJson));
        }
        return true;
    }

    bool close() override {
        --depth_;
        return true;
    }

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

    bool key(string_t& name) override {
        if (!open_.back().keys.insert(name).second) {
            Place place = here();
            place.path = open_.back().node->place.path;
            place.fail(formatted("duplicate key '{}'", name));
        }
        key_ = name;
        return true;
    }

private:
    struct Open {
        JsonNode* node;
        std::set<std::string> keys;
    };

    bool add(Kind kind, const std::string& text) override {
        JsonNode node{.kind = kind, .place = here(), .text = text};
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

    bool open(Kind kind) override {
        add(kind, {});
        open_.push_back({open_.empty() ? &root_ : &open_.back().node->children.back(), {}});
        return true;
    }

    bool close() override {
        open_.pop_back();
        return true;
    }

    JsonNode root_;
    std::vector<Open> open_;
    std::string key_;
};

} // namespace

JsonNode parse_json(std::string_view text, const std::string& file) {
    std::istringstream stream{std::string(text)};
    LimitCheck(text, stream, file).walk();
    return TreeBuilder(text, stream, file).build();
}

} // namespace culimit
