#include "model/case_id.h"

#include "support/text.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>

namespace culimit {
namespace {

bool is_safe_in_shell(char letter) {
    const u8 byte = static_cast<u8>(letter);
    return std::isalnum(byte) != 0 || byte >= 0x80 ||
           std::string_view("_.,:=+@%^-").find(letter) != std::string_view::npos;
}

} // namespace

std::string name_label(std::string_view name) {
    std::string label = trimmed(name);
    for (char& letter : label) {
        letter = is_safe_in_shell(letter) ? letter : letter == ' ' ? '-' : '_';
    }
    return label;
}

std::string value_label(std::string_view written) {
    std::string label;
    for (std::size_t at = 0; at < written.size(); ++at) {
        const char letter = written[at];
        if (written.substr(at).starts_with("**")) {
            label += '^';
            ++at;
        } else if (is_safe_in_shell(letter)) {
            label += letter;
        } else if (std::isspace(static_cast<u8>(letter)) == 0) {
            label += letter == '*'   ? "x"
                     : letter == '/' ? ":"
                     : letter == '<' ? "lt"
                     : letter == '>' ? "gt"
                                     : "_";
        }
    }
    return label;
}

std::string with_keys_sorted(std::string_view id) {
    std::string sorted;
    for (std::size_t start = 0; start <= id.size();) {
        const std::string_view part = id.substr(start, id.find('/', start) - start);
        // A default name starts with its probe and a colon.
        const std::size_t first = part.rfind(':', part.find('=')) + 1;
        std::vector<std::string_view> assignments;
        std::size_t from = first;
        // A value may hold commas too, so a key is what stands between a comma and a '='.
        for (std::size_t comma = part.find(',', from); comma != std::string_view::npos;
             comma = part.find(',', comma + 1)) {
            const std::size_t next = part.find_first_of(",=", comma + 1);
            if (next != std::string_view::npos && part[next] == '=') {
                assignments.push_back(part.substr(from, comma - from));
                from = comma + 1;
            }
        }
        assignments.push_back(part.substr(from));
        std::ranges::sort(assignments);
        sorted += formatted("{}{}/", part.substr(0, first), joined(assignments, ","));
        start += part.size() + 1;
    }
    return sorted;
}

bool id_matches(const std::string& id, const std::vector<std::string>& patterns) {
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), id.c_str(), FNM_LEADING_DIR) == 0;
    });
}

} // namespace culimit
