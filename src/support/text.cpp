#include "support/text.h"

#include <fmt/format.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <numeric>

namespace culimit {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t substituted = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({substituted, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string format_erased(fmt::string_view format, fmt::format_args arguments) {
    return fmt::vformat(format, arguments);
}

std::string with_commas(i128 number) {
    std::string text = formatted("{}", number);
    const std::size_t sign = number < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > sign + 3; end -= 3) {
        text.insert(end - 3, 1, ',');
    }
    return text;
}

std::string counted(u64 count, std::string_view noun) {
    return formatted("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string human_bytes(u64 bytes) {
    if (bytes < kKiB) {
        return counted(bytes, "byte");
    }
    constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = static_cast<double>(bytes) / kKiB;
    std::size_t unit = 0;
    for (; amount >= kKiB; ++unit) {
        amount /= kKiB;
    }
    return formatted("{:.4g} {}", amount, kUnits.at(unit));
}

std::string human_seconds(double seconds) {
    if (seconds < 0.9995) {
        return formatted("{:.3g} ms", seconds * 1000);
    }
    if (seconds < 120) {
        return formatted("{:.3g} s", seconds);
    }
    return seconds < 7200 ? formatted("{:.0f} min", seconds / 60)
                          : formatted("{:.1f} h", seconds / 3600);
}

std::string lowered(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = static_cast<char>(std::tolower(static_cast<u8>(letter)));
    }
    return lower;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

bool precedes_by_version(const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
}

std::string trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos) {
        return {};
    }
    return std::string(text.substr(first, text.find_last_not_of(kSpace) - first + 1));
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        rapidjson::MemoryStream bytes(text.data(), text.size());
        unsigned character = 0;
        const bool is_valid = rapidjson::UTF8<>::Decode(bytes, &character);
        const std::size_t length = is_valid ? bytes.Tell() : 1;
        // U+0080 to U+009F are controls too.
        if (!is_valid || character < 0x20 || (character >= 0x7f && character < 0xa0)) {
            shown += formatted("\\x{:02x}", static_cast<u8>(text[length - 1]));
        } else {
            shown += text.substr(0, length);
        }
        text.remove_prefix(length);
    }
    return shown;
}

std::string cut_to(std::string text, std::size_t bytes) {
    std::size_t end = std::min(text.size(), bytes);
    while (end != 0 && (text[end] & 0xc0) == 0x80) {
        --end;
    }
    text.resize(end);
    return text;
}

std::string shell_quoted(std::string_view text) {
    const auto is_plain = [](char letter) {
        return std::isalnum(static_cast<u8>(letter)) != 0 ||
               std::string_view("_.,:=+@%^/-").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) {
        return std::string(text);
    }
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    }
    return quoted + "'";
}

std::string shell_command(const std::vector<std::string>& words) {
    std::vector<std::string> quoted(words.size());
    std::transform(words.begin(), words.end(), quoted.begin(), shell_quoted);
    return joined(quoted, " ");
}

std::string unknown_word(std::string_view kind, std::string_view word,
                         const std::vector<std::string_view>& known) {
    constexpr std::size_t kLongestShown = 80;
    word = word.substr(0, kLongestShown);
    std::string_view nearest;
    std::size_t least = std::max<std::size_t>(2, word.size() / 3) + 1;
    for (const std::string_view candidate : known) {
        const std::size_t distance = edit_distance(lowered(word), lowered(candidate));
        if (distance < least && distance < word.size()) {
            least = distance;
            nearest = candidate;
        }
    }
    // A long list is of little use, and the word may be a fuller name, such as cublasDtrsv.
    constexpr std::size_t kLongList = 40;
    if (nearest.empty() && known.size() > kLongList) {
        for (const std::string_view candidate : known) {
            if (candidate.size() > nearest.size() &&
                word.find(candidate) != std::string_view::npos) {
                nearest = candidate;
            }
        }
    }
    return nearest.empty()
               ? formatted("unknown {} '{}'; expected one of: {}", kind, word, joined(known, ", "))
               : formatted("unknown {} '{}'; did you mean '{}'?", kind, word, nearest);
}

} // namespace culimit
