#include "scenario/json/slips.h"

#include "support/names.h"

#include <nlohmann/json.hpp>

namespace culimit {
namespace {

constexpr std::size_t kLongestShown = 200;

bool is_json(const std::string& text) {
    return nlohmann::json::accept(text, /*ignore_comments=*/true);
}

// Empty where the file as a whole is in order.
std::string explain_file(std::string_view text, std::string_view here) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
        text.substr(0, 2).find('\0') != std::string_view::npos) {
        return "the file is UTF-16; save it as UTF-8";
    }
    if (here.starts_with('\0')) {
        return "a NUL byte; the file is damaged, or is not text";
    }
    return here.empty() && is_json(formatted("{}\n0", text)) ? "the file is empty" : "";
}

std::string explain_place(std::string_view here, std::string_view message) {
    const auto says = [&](std::string_view words) {
        return message.find(words) != std::string_view::npos;
    };
    if (here.starts_with("“") || here.starts_with("”") || here.starts_with("‘") ||
        (says("invalid string") && says("”"))) {
        return "smart quotes; JSON needs straight double quotes (\")";
    }
    // The bracket may stand after a comment, so the parser knows better than the text before it.
    if (message.starts_with("unexpected '}'; expected string") ||
        message.starts_with("unexpected ']'; expected '['")) {
        return formatted("trailing comma before '{}'", here.substr(0, 1));
    }
    const Named<std::string_view> by_start{
        {"'", "single quotes; JSON needs double quotes (\")"},
        {"#", "a comment starts with //, not #"},
        {"\xc2\xa0", "a no-break space, as from a web page; replace it with a plain one"}};
    for (const auto& [start, cause] : by_start) {
        if (here.starts_with(start)) {
            return std::string(cause);
        }
    }
    return says("ill-formed UTF-8")    ? "this is not UTF-8; save the file as UTF-8"
           : says("after backslash")   ? "a backslash in text is written twice; in a path, use /"
           : says("unexpected end of") ? "the file ends early; a bracket is not closed"
                                       : "";
}

std::string_view advice_for(std::string_view here, std::string_view message) {
    if (message.starts_with("unexpected number literal") || here.find_first_of("^*<") == 0) {
        return " (numbers take no thousands separators; expressions go in quotes)";
    }
    return message.starts_with("unexpected string") || message.starts_with("unexpected '{'")
               ? " (is a comma missing before it?)"
           : message.starts_with("invalid literal")
               ? " (keys and words go in double quotes; true and false are lower case)"
               : "";
}

} // namespace

std::string explain_syntax(std::string_view text, std::size_t at, std::string_view message) {
    const std::string_view here = text.substr(std::min(at, text.size()));
    for (const std::string& cause : {explain_file(text, here), explain_place(here, message)}) {
        if (!cause.empty()) {
            return cause;
        }
    }
    return formatted("not valid JSON: {}{}", cut_to(std::string(message), kLongestShown),
                     advice_for(here, message));
}

} // namespace culimit
