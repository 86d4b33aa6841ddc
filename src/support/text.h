// Text for people to read.
#pragma once

#include "support/integers.h"

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

std::string format_erased(fmt::string_view format, fmt::format_args arguments);

// fmt::format, with its machinery compiled in one file instead of in every one.
template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> format,
                      const Arguments&... arguments) {
    return format_erased(format, fmt::make_format_args(arguments...));
}

std::string with_commas(i128 number);
std::string counted(u64 count, std::string_view noun);
std::string human_bytes(u64 bytes);
std::string human_seconds(double seconds);

// Digits count as numbers, so "n9" comes before "n10".
bool precedes_by_version(const std::string& left, const std::string& right);

inline std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view kMark = "\xef\xbb\xbf";
    return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string lowered(std::string_view text);
std::string trimmed(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);

// Valid UTF-8, with other bytes and control characters written as escapes, so that a scenario's
// text cannot drive a terminal.
std::string printable(std::string_view text);

// At most that many bytes, and no part of a UTF-8 character.
std::string cut_to(std::string text, std::size_t bytes);

// As one word of a shell command.
std::string shell_quoted(std::string_view text);
std::string shell_command(const std::vector<std::string>& words);

template <class Words> std::string joined(const Words& words, std::string_view separator) {
    std::string text;
    std::string_view before;
    for (const auto& word : words) {
        text.append(before).append(word);
        before = separator;
    }
    return text;
}

// Such as "{1, 2, 3}", in lines that an editor can show.
template <class Number> std::string list_literal(const std::vector<Number>& numbers) {
    std::string text = "{";
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        text += (at == 0 ? "" : at % 20 == 0 ? ",\n    " : ", ") + std::to_string(numbers[at]);
    }
    return text + "}";
}

// "unknown key 'elemnts'; did you mean 'elements'?", or the whole list where none is near.
std::string unknown_word(std::string_view kind, std::string_view word,
                         const std::vector<std::string_view>& known);

} // namespace culimit
