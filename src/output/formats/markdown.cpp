#include "output/formats/document.h"
#include "support/text.h"

#include <algorithm>

namespace culimit {
namespace {

// GitHub's limit is 65,536 characters; bytes are never fewer.
constexpr std::size_t kLongestIssue = 65000;
constexpr std::size_t kLongestLine = 1000;

std::string clipped(std::string_view text) {
    std::string shown = printable(text);
    if (shown.size() > kLongestLine) {
        shown = cut_to(shown, kLongestLine) + "...";
    }
    return shown;
}

// More backticks than the text has in a row.
std::string fence_for(const std::string& text, std::size_t least) {
    std::string fence(least, '`');
    while (text.find(fence) != std::string::npos) {
        fence += '`';
    }
    return fence;
}

// Whatever could be markup, a link or a mention goes into a code span.
std::string inline_text(std::string_view raw) {
    std::string text = clipped(raw);
    const auto is_harmless = [](char letter) {
        return std::isalnum(static_cast<u8>(letter)) != 0 ||
               std::string_view(" .,:;%()'=+-/^_").find(letter) != std::string_view::npos;
    };
    const bool starts_plainly = text.empty() || std::isalnum(static_cast<u8>(text.front())) != 0;
    const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
    if (starts_plainly && std::all_of(text.begin(), text.end(), is_harmless) && !has("://") &&
        !has("www.") && !has(" _")) {
        return text;
    }
    return formatted("{0} {1} {0}", fence_for(text, 1), text);
}

std::string markdown(const Heading& heading) {
    return formatted("{} {}\n", std::string(static_cast<std::size_t>(heading.level), '#'),
                     inline_text(heading.text));
}

std::string markdown(const Paragraph& paragraph) {
    return inline_text(paragraph.text) + '\n';
}

std::string markdown(const Verbatim& verbatim) {
    std::string text;
    for (const std::string& line : verbatim.lines) {
        text += clipped(line) + '\n';
    }
    return formatted("{0}text\n{1}{0}\n", fence_for(text, 3), text);
}

std::string markdown(const Table& table) {
    std::string text;
    const auto add = [&](const Row& row) {
        for (const std::string& cell : row) {
            text += "| ";
            for (const char letter : inline_text(cell)) {
                text += letter == '|' ? "\\|" : std::string(1, letter);
            }
            text += ' ';
        }
        text += "|\n";
    };
    add(table.header);
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        text += "|---";
    }
    text += "|\n";
    std::for_each(table.rows.begin(), table.rows.end(), add);
    return text;
}

} // namespace

std::string as_markdown(const Document& document) {
    std::string text = markdown(Heading{document.title, 1});
    for (const auto& block : document.blocks) {
        const std::string next = std::visit([](const auto& held) { return markdown(held); }, block);
        if (text.size() + next.size() > kLongestIssue) {
            return text +
                   "\nThe rest is left out, so that this fits an issue. The JSON has it all.\n";
        }
        text.append("\n").append(next);
    }
    return text;
}

} // namespace culimit
