#include "cli/option_values.h"

#include "scenario/expression/expression.h"
#include "support/text.h"

namespace culimit {

std::function<u64(const std::string&)> whole_number(i64 least) {
    return [least](const std::string& text) {
        const i64 value = evaluate_constant(text).to_integer();
        if (value < least) {
            throw ValueError(formatted("must be at least {}", least));
        }
        return static_cast<u64>(value);
    };
}

std::string parse_device(const std::string& text) {
    std::string name = lowered(trimmed(text));
    if (name.starts_with("gpu-") || name.starts_with("mig-")) {
        return trimmed(text);
    }
    if (name != "host" && name != "all" &&
        (name.empty() || name.find_first_not_of("0123456789") != std::string::npos)) {
        throw ValueError("expected a GPU's number, its UUID, 'all' or 'host'");
    }
    return name;
}

std::string parse_node(const std::string& text) {
    constexpr std::size_t kLongestName = 255;
    std::string name = trimmed(text);
    if (name.empty() || name.size() > kLongestName || printable(name) != name) {
        throw ValueError(
            formatted("expected a name of 1 to {} printable characters", kLongestName));
    }
    return name;
}

double parse_slowdown(const std::string& text) {
    const bool is_factor = text.ends_with('x');
    const double number =
        evaluate_constant(is_factor || text.ends_with('%') ? text.substr(0, text.size() - 1) : text)
            .to_double();
    const double share = is_factor ? number - 1 : number / 100;
    if (share < 0) {
        throw ValueError("expected a slowdown, such as 10% or 1.1x");
    }
    return share;
}

u64 parse_celsius(const std::string& text) {
    constexpr u64 kHottest = 130;
    const std::size_t end = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::string unit = lowered(trimmed(text.substr(end)));
    const bool is_plain =
        end != 0 && end <= 3 && (unit.empty() || unit == "c" || unit == "\u00b0c");
    if (!is_plain || std::stoul(text) > kHottest) {
        throw ValueError(
            formatted("expected whole degrees Celsius up to {}, such as 85", kHottest));
    }
    return std::stoul(text);
}

} // namespace culimit
