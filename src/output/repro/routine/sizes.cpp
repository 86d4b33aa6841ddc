#include "output/repro/routine/sizes.h"

#include "scenario/expression/expression.h"

namespace culimit {
namespace {

bool is_stride(const Parameter& parameter) {
    return parameter.role == ParameterRole::stride || parameter.role == ParameterRole::batch_stride;
}

} // namespace

// Words, flags and unnamed numbers are fixed in a reproducer, so what they decide is worked out.
class FormulaPrinter {
public:
    FormulaPrinter(const Sizes& sizes, bool is_packed) : sizes_(sizes), is_packed_(is_packed) {}

    i64 value_of(const Expression& formula) const {
        const auto lookup = [&](const std::string& name) {
            const std::optional<Expression> packed = packed_stride(name);
            return packed ? Value(Number(value_of(*packed)))
                          : value_in_expression(find_named(sizes_.params_, name));
        };
        return as_number(evaluate(formula, lookup)).to_integer();
    }

    std::string text_of(const Expression& formula) const {
        const std::vector<Expression>& parts = formula.operands;
        if (formula.kind == Expression::Kind::name) {
            if (const std::optional<Expression> packed = packed_stride(formula.symbol)) {
                return text_of(*packed);
            }
            const Parameter* const parameter = sizes_.routine_.find(formula.symbol);
            if (parameter != nullptr && sizes_.is_named(*parameter)) {
                return formula.symbol;
            }
        } else if (formula.symbol == "()") {
            return text_of(parts[0]);
        } else if (formula.symbol == "if" && parts.size() == 3) {
            return text_of(parts[value_of(parts[0]) != 0 ? 1 : 2]);
        } else if (formula.kind == Expression::Kind::operation) {
            std::vector<std::string> texts(parts.size());
            const bool is_arithmetic = contains(
                std::array{"+", "-", "*", "/", "%", "negate", "min", "max"}, formula.symbol);
            if (is_arithmetic) {
                std::ranges::transform(parts, texts.begin(),
                                       [&](const Expression& part) { return text_of(part); });
            }
            if (is_arithmetic && !std::ranges::all_of(texts, is_number)) {
                return operation_text(formula.symbol, std::move(texts));
            }
        }
        return std::to_string(value_of(formula));
    }

private:
    static bool is_number(const std::string& text) {
        return text.find_first_not_of("-0123456789") == std::string::npos;
    }

    static std::string operation_text(const std::string& symbol, std::vector<std::string> texts) {
        if (symbol == "min" || symbol == "max") {
            // CUDA has no overload for an int beside a long.
            for (std::string& text : texts) {
                text += is_number(text) ? "L" : "";
            }
            return formatted("{}({})", symbol, joined(texts, ", "));
        }
        return symbol == "negate" ? "-" + as_factor(texts[0])
               : symbol == "*"    ? product_of(texts[0], texts[1])
               : symbol == "+"
                   ? sum_of(texts)
                   : formatted("{} {} {}", as_factor(texts[0]), symbol, as_factor(texts[1]));
    }

    std::optional<Expression> packed_stride(const std::string& name) const {
        const Parameter* const parameter = is_packed_ ? sizes_.routine_.find(name) : nullptr;
        return parameter != nullptr && is_stride(*parameter)
                   ? std::optional(parse_expression(parameter->default_value))
                   : std::nullopt;
    }

    const Sizes& sizes_;
    bool is_packed_;
};

bool Sizes::is_named(const Parameter& parameter) const {
    if (parameter.kind != ParameterKind::number || find_named(params_, parameter.name) == nullptr) {
        return false;
    }
    // With more than one matrix, or more dimensions, the calls themselves would be others.
    const bool is_absent_axis = parameter.role == ParameterRole::size &&
                                parameter.default_value == "1" &&
                                *find_named(params_, parameter.name) == Scalar(i64{1});
    return !is_absent_axis && (is_stride(parameter) || parameter.role == ParameterRole::size ||
                               parameter.role == ParameterRole::layout);
}

Named<i64> Sizes::named() const {
    Named<i64> sizes;
    for (const Parameter& parameter : routine_.parameters) {
        if (is_named(parameter)) {
            sizes.emplace_back(parameter.name, std::get<i64>(*find_named(params_, parameter.name)));
        }
    }
    return sizes;
}

std::string Sizes::text(std::string_view formula, i64 value, bool is_packed) const {
    if (!formula.empty()) {
        const FormulaPrinter printer(*this, is_packed);
        const Expression parsed = parse_expression(formula);
        try {
            if (printer.value_of(parsed) == value) {
                return printer.text_of(parsed);
            }
        } catch (const ValueError&) {
            // The routine lacks a parameter that it names.
        }
    }
    return std::to_string(value);
}

std::optional<std::string> Sizes::default_text(std::string_view name) const {
    const i64 value = std::get<i64>(*find_named(params_, name));
    std::string formula = text(routine_.find(name)->default_value, value);
    return formula != std::to_string(value) ? std::optional(std::move(formula)) : std::nullopt;
}

std::string as_factor(const std::string& text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += text[at] == '(' || text[at] == '['   ? 1
                 : text[at] == ')' || text[at] == ']' ? -1
                                                      : 0;
        if (depth == 0 && text[at] == ' ') {
            return formatted("({})", text);
        }
    }
    return text;
}

std::string product_of(const std::string& left, const std::string& right) {
    if (left == "0" || right == "0") {
        return "0";
    }
    return left == "1"    ? right
           : right == "1" ? left
                          : formatted("{} * {}", as_factor(left), as_factor(right));
}

std::string sum_of(const std::vector<std::string>& terms) {
    std::vector<std::string> kept = terms;
    std::erase(kept, "0");
    return kept.empty() ? "0" : replaced(joined(kept, " + "), "+ -", "- ");
}

} // namespace culimit
