#include "support/cpp_tokens.h"

#include "support/integers.h"

#include <algorithm>
#include <cctype>

namespace culimit {
namespace {

bool is_name_letter(char letter) {
    const auto byte = static_cast<u8>(letter);
    return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

std::size_t length_through(std::string_view text, std::string_view ending, std::size_t from) {
    const std::size_t at = text.find(ending, from);
    return at == std::string_view::npos ? text.size() : at + ending.size();
}

// Of an escaped character, or of a line end that a backslash takes away.
std::size_t escape_length(std::string_view text) {
    return std::min<std::size_t>(text.size(), text.starts_with("\\\r\n") ? 3 : 2);
}

// Up to the closing character, or to the end of the line.
std::size_t length_before(std::string_view text, char closing, std::size_t at) {
    while (at < text.size() && text[at] != closing && text[at] != '\n') {
        at += text[at] == '\\' ? escape_length(text.substr(at)) : 1;
    }
    return at;
}

std::size_t comment_length(std::string_view text) {
    return text.starts_with("/*")   ? length_through(text, "*/", 2)
           : text.starts_with("//") ? length_before(text, '\n', 2)
                                    : 0;
}

std::size_t literal_length(std::string_view text) {
    if (text.starts_with("R\"")) {
        const std::string_view delimiter = text.substr(2, text.find('(') - 2);
        return length_through(text, ")" + std::string(delimiter) + '"', 2);
    }
    if (text[0] != '"' && text[0] != '\'') {
        return 0;
    }
    const std::size_t end = length_before(text, text[0], 1);
    return text.substr(end).starts_with(text[0]) ? end + 1 : end;
}

std::size_t directive_length(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size() && text[at] != '\n') {
        const std::string_view rest = text.substr(at);
        at += rest[0] == '\\'  ? escape_length(rest)
              : rest[0] == '"' ? literal_length(rest)
                               : std::max<std::size_t>(comment_length(rest), 1);
    }
    return at;
}

Token first_token(std::string_view text) {
    if (text[0] == '#') {
        return {Token::Kind::directive, text.substr(0, directive_length(text))};
    }
    if (const std::size_t length = literal_length(text); length != 0) {
        return {Token::Kind::literal, text.substr(0, length)};
    }
    if (!is_name_letter(text[0])) {
        return {Token::Kind::mark, text.substr(0, 1)};
    }
    const bool is_number = std::isdigit(static_cast<u8>(text[0])) != 0;
    const auto* const end = std::find_if_not(text.begin(), text.end(), [&](char letter) {
        return is_name_letter(letter) || (is_number && (letter == '.' || letter == '\''));
    });
    return {is_number ? Token::Kind::number : Token::Kind::name, {text.begin(), end}};
}

} // namespace

std::vector<Token> tokens_of(std::string_view source) {
    std::vector<Token> tokens;
    while (!source.empty()) {
        std::size_t length =
            std::isspace(static_cast<u8>(source[0])) != 0 ? 1 : comment_length(source);
        if (length == 0) {
            length = tokens.emplace_back(first_token(source)).text.size();
        }
        source.remove_prefix(length);
    }
    return tokens;
}

bool mentions(std::string_view source, std::string_view name) {
    const std::vector<Token> tokens = tokens_of(source);
    return std::any_of(tokens.begin(), tokens.end(),
                       [&](const Token& token) { return token.text == name; });
}

} // namespace culimit
