#include "output/repro/routine/merge.h"

#include "support/cpp_tokens.h"
#include "support/text.h"

namespace culimit {
namespace {

// The tokens of a line, with the three of "1e-07" as one.
std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    int exponent_parts = 0;
    for (const Token& token : tokens_of(line)) {
        if (exponent_parts-- > 0) {
            words.back() = {words.back().begin(), token.text.end()};
            continue;
        }
        words.push_back(token.text);
        const bool has_exponent = token.kind == Token::Kind::number && token.text.ends_with('e') &&
                                  !token.text.starts_with("0x");
        exponent_parts = has_exponent ? 2 : 0;
    }
    return words;
}

std::optional<std::string> merged_by_numbers(std::string_view first, std::string_view second,
                                             const std::string& condition) {
    const std::vector<std::string_view> ours = words_of(first);
    const std::vector<std::string_view> theirs = words_of(second);
    if (ours.size() != theirs.size()) {
        return std::nullopt;
    }
    const auto is_number = [](std::string_view word) {
        return std::isdigit(static_cast<u8>(word[0])) != 0;
    };
    std::string line;
    const auto* copied = first.begin();
    for (std::size_t at = 0; at < ours.size(); ++at) {
        if (ours[at] == theirs[at]) {
            continue;
        }
        if (!is_number(ours[at]) && !is_number(theirs[at])) {
            return std::nullopt;
        }
        line.append(copied, ours[at].begin())
            .append(formatted("({} ? {} : {})", condition, ours[at], theirs[at]));
        copied = ours[at].end();
    }
    return line.append(copied, first.end());
}

bool declares_nothing(std::string_view line) {
    return line.starts_with("FOR_EACH") || line.starts_with("TEST(") || line.starts_with("SETUP(");
}

} // namespace

std::optional<std::vector<std::string>> merged_statements(const std::vector<std::string>& first,
                                                          const std::vector<std::string>& second,
                                                          const std::string& condition) {
    if (first.size() != second.size()) {
        return std::nullopt;
    }
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < first.size(); ++at) {
        if (std::optional<std::string> line = merged_by_numbers(first[at], second[at], condition)) {
            lines.push_back(std::move(*line));
        } else if (declares_nothing(first[at]) && declares_nothing(second[at])) {
            lines.insert(lines.end(), {formatted("if ({}) {}", condition, first[at]),
                                       formatted("if (!({})) {}", condition, second[at])});
        } else {
            return std::nullopt;
        }
    }
    return lines;
}

} // namespace culimit
