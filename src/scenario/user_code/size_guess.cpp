#include "scenario/user_code/size_guess.h"

#include "scenario/expression/expression.h"

#include <regex>
#include <span>

namespace culimit {
namespace {

constexpr const char* kLikeRows = "(n|num)?_?(rows?|tokens|batch(es)?)|batch_size|m|b|h|height";
constexpr const char* kLikeColumns =
    "(n|num)?_?(cols?|columns|channels)|c|d|w|width|(.*_)?dim|hidden(_size)?|row_(size|length|len)";
constexpr const char* kLikeStride = ".*stride.*|ld[a-z]?|pitch";
constexpr const char* kLikeCount = "n|n_.*|.*(count|size|len|num|elem|total).*";
constexpr const char* kSurelyCount = "n|count|size|numel|total.*|(n|num)_?elem.*";

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::vector<std::string> axes_in(std::string text) {
    static const std::regex times(R"((\d)\s*x\s*(?=\d))");
    text = std::regex_replace(replaced(replaced(text, "[", ""), "]", ""), times, "$1,");
    std::vector<std::string> axes(1);
    int depth = 0;
    for (const char letter : text) {
        depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
        letter == ',' && depth == 0 ? axes.emplace_back() : axes.back() += letter;
    }
    for (std::string& axis : axes) {
        axis = trimmed(axis);
        parse_expression(axis);
    }
    return axes;
}

std::string product_of(std::span<const std::string> factors) {
    std::vector<std::string> parts;
    for (const std::string& factor : factors) {
        parts.push_back(is_name(factor) || is_digits(factor) ? factor : "(" + factor + ")");
    }
    return joined(parts, " * ");
}

// Empty where there is none.
std::string first_like(const std::vector<std::string>& names, const char* pattern) {
    const auto found = std::ranges::find_if(
        names, [&](const std::string& name) { return is_named_like(name, pattern); });
    return found != names.end() ? *found : "";
}

std::vector<std::string> common_shape(const GivenShapes& given, bool has_rows) {
    const std::vector<std::string>* shape = find_named(given, "");
    // Otherwise the one with the most axes that has a name to sweep.
    for (const auto& [name, axes] : shape == nullptr ? given : GivenShapes{}) {
        if (axes.size() > 1 && is_name(axes.front()) &&
            (shape == nullptr || axes.size() > shape->size())) {
            shape = find_named(given, name);
        }
    }
    return shape != nullptr ? *shape
           : has_rows       ? std::vector<std::string>{"rows", "cols"}
                            : std::vector<std::string>{"n"};
}

// Each name that an axis uses gets a value.
void add_vars(SizeGuess& guess, const GivenShapes& given, u64 usual_columns) {
    std::vector<std::string> axes = guess.shape;
    for (const auto& [name, own] : given) {
        axes.insert(axes.end(), own.begin(), own.end());
    }
    for (const std::string& axis : axes) {
        for (const std::string& name : names_in(parse_expression(axis))) {
            const std::vector<std::string>* const value = find_named(given, name);
            if (is_name(name) && name != guess.swept && name != "block" &&
                find_named(guess.vars, name) == nullptr) {
                const bool is_inner = contains(guess.shape, name) && name != guess.shape.back();
                if (value == nullptr && name == guess.shape.back()) {
                    guess.guessed_width = name;
                }
                guess.vars.emplace_back(name, value != nullptr
                                                  ? value->front()
                                                  : std::to_string(is_inner ? 8 : usual_columns));
            }
        }
    }
}

} // namespace

bool is_named_like(const std::string& name, const char* pattern) {
    return std::regex_match(cut_to(name, kLongestExpression),
                            std::regex(pattern, std::regex::icase));
}

bool is_named_like_size(const std::string& name) {
    return std::ranges::any_of(
        std::array{kLikeRows, kLikeColumns, kLikeStride, kLikeCount, "k|inc.?"},
        [&](const char* pattern) { return is_named_like(name, pattern); });
}

GivenShapes read_shapes(const std::vector<std::string>& written) {
    GivenShapes shapes;
    for (const std::string& text : written) {
        const std::size_t equals = text.find('=');
        try {
            entry_named(shapes,
                        equals != std::string::npos ? trimmed(text.substr(0, equals)) : "") =
                axes_in(cut_to(text.substr(equals + 1), kLongestExpression + 1));
        } catch (const ValueError& error) {
            throw InputError(formatted("--shape {}: {}", text, error.what()));
        }
    }
    return shapes;
}

std::string SizeGuess::row_length() const {
    return product_of(std::span(shape).subspan(1));
}

std::string SizeGuess::count() const {
    return product_of(shape);
}

SizeGuess guess_sizes(const std::vector<std::string>& numbers, const GivenShapes& given,
                      bool prefers_rows, u64 usual_columns) {
    // Beside one of the two, n is the other.
    std::string rows = first_like(numbers, kLikeRows);
    std::string columns = first_like(numbers, kLikeColumns);
    rows = rows.empty() && !columns.empty() ? first_like(numbers, "n") : rows;
    columns = columns.empty() && !rows.empty() ? first_like(numbers, "n|k") : columns;
    SizeGuess guess{.shape =
                        common_shape(given, !columns.empty() || (prefers_rows && numbers.empty()))};
    if (!is_name(guess.shape.front())) {
        guess.own_value =
            std::exchange(guess.shape.front(), guess.shape.size() == 1 ? "n" : "rows");
    }
    guess.swept = guess.shape.front();
    add_vars(guess, given, usual_columns);
    if (guess.shape.size() == 2 && is_digits(guess.shape.back()) &&
        find_named(guess.vars, "cols") == nullptr) {
        guess.vars.emplace_back("cols", std::exchange(guess.shape.back(), "cols"));
    }
    const bool has_rows = guess.shape.size() > 1;
    for (const std::string& name : numbers) {
        const std::vector<std::string>* const value = find_named(given, name);
        const std::string size = name == guess.swept || find_named(guess.vars, name) != nullptr
                                     ? name
                                 : value != nullptr                             ? value->front()
                                 : has_rows && name == rows                     ? guess.swept
                                 : has_rows && name == columns                  ? guess.shape.back()
                                 : has_rows && is_named_like(name, kLikeStride) ? guess.row_length()
                                                                                : "";
        if (!size.empty()) {
            guess.scalars.emplace_back(name, size);
        }
    }
    if (std::ranges::none_of(guess.scalars,
                             [&](const auto& one) { return one.second == guess.swept; })) {
        std::vector<std::string> rest = numbers;
        std::erase_if(rest, [&](const std::string& name) {
            return find_named(guess.scalars, name) != nullptr;
        });
        const std::string count =
            first_like(rest, guess.scalars.empty() ? kLikeCount : kSurelyCount);
        // Two numbers with no names are most likely rows and columns.
        if (has_rows && count.empty() && rest.size() > 1 && guess.scalars.empty()) {
            guess.scalars = {{rest[0], guess.swept}, {rest[1], guess.shape.back()}};
        } else if (!count.empty() || (!rest.empty() && guess.scalars.empty())) {
            guess.scalars.emplace_back(count.empty() ? rest.front() : count, guess.count());
        }
    }
    return guess;
}

} // namespace culimit
