#include "model/result/kernel_names.h"

#include "support/names.h"

namespace culimit {
namespace {

std::vector<std::string_view> split_at(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        parts.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + separator.size(), text.size()));
    }
    return parts;
}

bool is_numeral(char letter) {
    return letter >= '0' && letter <= '9';
}

// Such as the 128x64 of a generated name.
bool has_tile(std::string_view name) {
    for (std::size_t at = 1; at + 1 < name.size(); ++at) {
        if (name[at] == 'x' && is_numeral(name[at - 1]) && is_numeral(name[at + 1])) {
            return true;
        }
    }
    return false;
}

std::string generator_of(std::string_view name) {
    for (const std::string_view word : split_at(name, "_")) {
        if (!word.starts_with("sm") || std::none_of(word.begin(), word.end(), is_numeral)) {
            return std::string(word);
        }
    }
    return std::string(name);
}

// Of a function, with its namespaces: the last word outside all brackets.
std::string_view own_name(std::string_view name) {
    std::size_t start = 0;
    std::size_t end = name.size();
    int depth = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const bool opens = name[at] == '<' || name[at] == '(';
        if (depth == 0 && opens) {
            end = std::min(end, at);
        } else if (depth == 0 && name[at] == ' ') {
            start = at + 1;
            end = name.size();
        } else if (depth == 0 && name[at] == ':' && end < at) {
            start = at + 2;
            end = name.size();
        }
        depth += opens ? 1 : name[at] == '>' || name[at] == ')' ? -1 : 0;
    }
    return name.substr(start, end - start);
}

// A function that is only called "kernel" goes by its namespace.
std::string without_namespaces(std::string_view name) {
    const std::vector<std::string_view> parts = split_at(name, "::");
    return parts.empty()
               ? ""
               : std::string(
                     parts[parts.size() - (parts.size() > 1 && parts.back() == "kernel" ? 2 : 1)]);
}

} // namespace

std::vector<std::string_view> split_kernels(std::string_view text) {
    return split_at(text, kKernelSeparator);
}

std::string kernel_family(std::string_view name) {
    const std::string_view own = own_name(name);
    const std::string_view rest =
        name.substr(static_cast<std::size_t>(own.data() - name.data()) + own.size());
    // CUTLASS wraps a generated name in a template of its own.
    const std::string_view argument =
        rest.starts_with('<') ? rest.substr(1, rest.find_first_of(",<>", 1) - 1) : "";
    return has_tile(own)        ? generator_of(own)
           : has_tile(argument) ? generator_of(argument)
                                : without_namespaces(own);
}

std::vector<std::string> families_in(std::string_view text) {
    std::vector<std::string> families;
    for (const std::string_view name : split_kernels(text)) {
        add_missing(families, {kernel_family(name)});
    }
    std::sort(families.begin(), families.end());
    return families;
}

std::string families_text(std::string_view text) {
    return joined(families_in(text), kKernelSeparator);
}

bool share_families(std::vector<std::string> left, std::vector<std::string> right) {
    if (left.size() > right.size()) {
        std::swap(left, right);
    }
    return left.empty() ? right.empty()
                        : std::includes(right.begin(), right.end(), left.begin(), left.end());
}

} // namespace culimit
