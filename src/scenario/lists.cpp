#include "scenario/lists.h"

#include "scenario/expression/expression.h"
#include "support/embedded.h"

#include <filesystem>
#include <map>
#include <set>

namespace culimit {
namespace {

// A short file could otherwise grow without bound, by lists of lists.
constexpr u64 kMostCopiedCharacters = 1'000'000;
constexpr std::size_t kMostIncludes = 256;
constexpr u64 kMostIncludedBytes = 4 * kMiB;

bool is_use(const JsonNode& node) {
    return node.kind == JsonNode::Kind::object && node.find("list") != nullptr;
}

class Lists {
public:
    Lists() = default;
    Lists(const Lists* built_in, ListReviewer review)
        : built_in_(built_in), review_(std::move(review)) {}

    void define_those_of(const JsonNode& root) {
        const JsonNode* const all = root.find("lists");
        if (all == nullptr) {
            return;
        }
        for (JsonNode list : all->members()) {
            if (!is_name(list.key)) {
                list.place.fail(
                    "a list's name is made of letters, digits and _, and is not a reserved word");
            }
            if (const auto earlier = lists_.find(list.key); earlier != lists_.end()) {
                list.place.fail(formatted("the list '{}' is already defined, at {}", list.key,
                                          earlier->second.place.describe()));
            }
            expand(list);
            for (const JsonNode* const value : list.one_or_many()) {
                value->scalar();
            }
            lists_.emplace(std::string(list.key), std::move(list));
        }
    }

    // A use may stand for all the values, or among others.
    void expand(JsonNode& values) {
        if (review_ && values.kind == JsonNode::Kind::list) {
            review_(values);
        }
        const auto& items = values.children;
        if (!is_use(values) && (values.kind != JsonNode::Kind::list ||
                                std::none_of(items.begin(), items.end(), is_use))) {
            return;
        }
        std::vector<JsonNode> expanded;
        for (const JsonNode* const item : values.one_or_many()) {
            if (is_use(*item)) {
                copy_values(*item, expanded);
            } else {
                expanded.push_back(*item);
            }
        }
        values.kind = JsonNode::Kind::list;
        values.children = std::move(expanded);
    }

private:
    const JsonNode& named(const JsonNode& name) const {
        std::vector<std::string_view> known;
        std::vector<const JsonNode*> values;
        for (const Lists* lists = this; lists != nullptr; lists = lists->built_in_) {
            if (const auto found = lists->lists_.find(trimmed(name.string()));
                found != lists->lists_.end()) {
                return found->second;
            }
        }
        for (const Lists* lists = this; lists != nullptr; lists = lists->built_in_) {
            for (const auto& [key, list] : lists->lists_) {
                if (lists == this || !lists_.contains(key)) {
                    known.emplace_back(key);
                    values.push_back(&list);
                }
            }
        }
        return *values[name.place.blame([&] { return choose("list", name.string(), known); })];
    }

    void copy_values(const JsonNode& use, std::vector<JsonNode>& into) {
        use.allow_only({"list"});
        const JsonNode& list = named(use.require("list"));
        for (const JsonNode* const value : list.one_or_many()) {
            copied_ += std::max<u64>(value->text.size(), 1);
            if (copied_ > kMostCopiedCharacters) {
                use.place.fail(
                    formatted("the uses of lists come to more than the limit of {} characters",
                              with_commas(kMostCopiedCharacters)));
            }
            // A value that does not suit is a mistake of this use, and the message quotes it.
            into.push_back({value->kind, use.place, {}, value->text});
        }
    }

    const Lists* built_in_ = nullptr;
    ListReviewer review_;
    std::map<std::string, JsonNode> lists_;
    u64 copied_ = 0;
};

const Lists& built_in_lists() {
    static const Lists lists = [] {
        Lists read;
        read.define_those_of(
            parse_json(embedded_file(kBuiltInLists).content, std::string(kBuiltInLists)));
        return read;
    }();
    return lists;
}

void add_included(const JsonNode& include, const SourceReader& read, Lists& lists) {
    if (include.one_or_many().size() > kMostIncludes) {
        include.place.fail(formatted("more files than the limit of {}", kMostIncludes));
    }
    std::set<std::string> done;
    u64 bytes = 0;
    for (const JsonNode* const item : include.one_or_many()) {
        const std::string path =
            std::filesystem::path(replaced(trimmed(item->string()), "\\", "/")).lexically_normal();
        const std::string shown = std::filesystem::path(*item->place.file).parent_path() / path;
        if (!done.insert(path).second) {
            continue;
        }
        const std::optional<std::string> text = read(path);
        if (!text) {
            item->place.fail(formatted("there is no file '{}'", shown));
        }
        bytes += text->size();
        if (bytes > kMostIncludedBytes) {
            item->place.fail(formatted("the included files come to more than the limit of {}",
                                       human_bytes(kMostIncludedBytes)));
        }
        const JsonNode root = parse_json(*text, shown);
        root.allow_only({"description", "lists"});
        root.require("lists");
        lists.define_those_of(root);
    }
}

void expand_sweep(JsonNode& entry, Lists& lists) {
    if (JsonNode* const sweep = entry.member("sweep")) {
        for (JsonNode& axis : sweep->children) {
            JsonNode* const around = axis.member("around");
            lists.expand(around != nullptr ? *around : axis);
        }
    }
}

} // namespace

void expand_lists(JsonNode& scenario, const SourceReader& read, const ListReviewer& review) {
    Lists lists(&built_in_lists(), review);
    if (const JsonNode* const include = scenario.find("include")) {
        add_included(*include, read, lists);
    }
    lists.define_those_of(scenario);
    for (JsonNode& entry : case_entries(scenario)) {
        expand_sweep(entry, lists);
    }
}

std::span<JsonNode> case_entries(JsonNode& scenario) {
    JsonNode* const cases = scenario.member("cases");
    // One case may stand without a list around it.
    return cases == nullptr                      ? std::span<JsonNode>{}
           : cases->kind == JsonNode::Kind::list ? std::span(cases->children)
                                                 : std::span(cases, 1);
}

bool holds_only_lists(const JsonNode& root) {
    return root.kind == JsonNode::Kind::object && root.find("lists") != nullptr &&
           root.find("cases") == nullptr;
}

} // namespace culimit
