#include "manual_links.h"

#include "support/files.h"
#include "support/text.h"

#include <regex>

namespace {

bool has_heading(const std::filesystem::path& page, const std::string& anchor) {
    const auto lines = culimit::read_lines(page);
    return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
        const std::string words =
            std::regex_replace(culimit::lowered(line), std::regex("^#+ |[^a-z0-9_ -]"), "");
        return line.starts_with('#') && std::regex_replace(words, std::regex(" "), "-") == anchor;
    });
}

} // namespace

std::vector<std::string> broken_links(const std::filesystem::path& root) {
    auto pages = culimit::glob_in(root, "docs/*.md");
    pages.push_back(root / "README.md");
    const std::regex link(R"(\]\(([^):#]*)#?([^):]*)\))");
    std::vector<std::string> broken;
    for (const auto& page : pages) {
        const std::string text = culimit::read_file(page, culimit::kMiB);
        for (auto match = std::sregex_iterator(text.begin(), text.end(), link);
             match != std::sregex_iterator(); ++match) {
            const auto target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
            if (!std::filesystem::exists(target) ||
                (match->length(2) != 0 && !has_heading(target, match->str(2)))) {
                broken.push_back(page.string() + ": " + match->str());
            }
        }
    }
    return broken;
}
