#include "scenario/json/slips.h"

#include "support/names.h"

namespace culimit {
namespace {

constexpr const char* kSmartQuotes = "smart quotes; JSON needs straight double quotes (\")";

// Empty where the file as a whole is in order.
std::string explain_file(std::string_view text, std::string_view here,
                         rapidjson::ParseErrorCode error) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
        text.substr(0, 2).find('\0') != std::string_view::npos) {
        return "the file is UTF-16; save it as UTF-8";
    }
    if (here.starts_with('\0')) {
        return "a NUL byte; the file is damaged, or is not text";
    }
    return error == rapidjson::kParseErrorDocumentEmpty ? "the file is empty"
           : here.empty() ? "the file ends early; a bracket is not closed"
                          : "";
}

// RapidJSON gives one error for a bad escape and for a control character.
std::string explain_string(std::string_view line) {
    return line.find("”") != std::string_view::npos ? kSmartQuotes
           : line.find('\\') != std::string_view::npos
               ? "a backslash in text is written twice; in a path, use /"
               : "a text has no closing quote on its line, or holds a tab";
}

std::string explain_place(std::string_view here) {
    const Named<std::string_view> by_start{
        {"“", kSmartQuotes},
        {"”", kSmartQuotes},
        {"‘", kSmartQuotes},
        {"'", "single quotes; JSON needs double quotes (\")"},
        {"```", "a Markdown fence; remove its line, and the one that closes it"},
        {"#", "a comment starts with //, not #"},
        {"\xc2\xa0", "a no-break space, as from a web page; replace it with a plain one"}};
    for (const auto& [start, cause] : by_start) {
        if (here.starts_with(start)) {
            return std::string(cause);
        }
    }
    return {};
}

std::string_view advice_for(char next, rapidjson::ParseErrorCode error) {
    const bool follows_value = error == rapidjson::kParseErrorObjectMissCommaOrCurlyBracket ||
                               error == rapidjson::kParseErrorArrayMissCommaOrSquareBracket;
    if (std::isdigit(static_cast<u8>(next)) != 0 || contains(std::string_view("^*<"), next)) {
        return " (numbers take no thousands separators; expressions go in quotes)";
    }
    return follows_value && (next == '"' || next == '{') ? " (is a comma missing before it?)"
           : std::isalpha(static_cast<u8>(next)) != 0
               ? " (keys and words go in double quotes; true and false are lower case)"
               : "";
}

} // namespace

std::string explain_syntax(std::string_view text, std::size_t at, rapidjson::ParseErrorCode error) {
    const std::string_view here = text.substr(at);
    if (std::string cause = explain_file(text, here, error); !cause.empty()) {
        return cause;
    }
    if (error == rapidjson::kParseErrorStringInvalidEncoding) {
        return "this is not UTF-8; save the file as UTF-8";
    }
    if (error == rapidjson::kParseErrorStringEscapeInvalid ||
        error == rapidjson::kParseErrorStringUnicodeEscapeInvalidHex) {
        const std::string_view line = text.substr(at == 0 ? 0 : text.rfind('\n', at - 1) + 1);
        return explain_string(line.substr(0, line.find('\n')));
    }
    if (std::string cause = explain_place(here); !cause.empty()) {
        return cause;
    }
    std::string message = lowered(rapidjson::GetParseError_En(error));
    message.pop_back();
    return formatted("not valid JSON at '{}': {}{}",
                     cut_to(std::string(here.substr(0, here.find_first_of("\r\n"))), 20), message,
                     advice_for(here.front(), error));
}

} // namespace culimit
