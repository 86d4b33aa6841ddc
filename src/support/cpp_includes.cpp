#include "support/cpp_includes.h"

#include "support/cpp_tokens.h"

namespace culimit {
namespace {

std::optional<Include> include_in(const Token& token) {
    if (token.kind != Token::Kind::directive) {
        return std::nullopt;
    }
    const std::vector<Token> parts = tokens_of(token.text.substr(1));
    if (parts.size() < 2 || parts[0].text != "include") {
        return std::nullopt;
    }
    const std::string_view rest(parts[1].text.begin(), token.text.end());
    const std::size_t end = rest.find(rest[0] == '<' ? '>' : '"', 1);
    return (rest[0] == '<' || rest[0] == '"') && end != std::string_view::npos
               ? std::optional(Include{rest.substr(0, end + 1)})
               : std::nullopt;
}

} // namespace

std::string with_includes_renamed(std::string_view text, const IncludeRenamer& rename) {
    std::string rewritten;
    const char* done = text.begin();
    for (const Token& token : tokens_of(text)) {
        const std::optional<Include> include = include_in(token);
        if (const std::optional<std::string> name = include ? rename(*include) : std::nullopt) {
            rewritten.append(done, include->written.begin()).append('"' + *name + '"');
            done = include->written.end();
        }
    }
    return rewritten.append(done, text.end()) + (text.ends_with('\n') ? "" : "\n");
}

} // namespace culimit
