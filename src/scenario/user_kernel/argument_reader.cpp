#include "scenario/user_kernel/argument_reader.h"

#include "scenario/setting_reader.h"

#include <cmath>

namespace culimit {
namespace {

constexpr std::size_t kMostArguments = kMostBuffers;

ElementType read_type(const JsonNode& node) {
    return node.place.blame([&] {
        return static_cast<ElementType>(choose("type", node.string(), plain_type_names()));
    });
}

bool read_flag(const JsonNode* node, bool by_default) {
    if (node == nullptr) {
        return by_default;
    }
    return node->place.blame([&] {
        return choose("value", node->scalar(), {"false", "true"}) == 1;
    });
}

std::string read_formula(const JsonNode* node) {
    std::string formula = node != nullptr ? trimmed(node->scalar()) : "";
    if (node != nullptr && (formula.empty() || formula.size() > kLongestExpression)) {
        node->place.fail(formatted("a formula has 1 to {} characters", kLongestExpression));
    }
    return formula;
}

bool divides(const Expression& expression) {
    return expression.symbol == "/" ||
           std::any_of(expression.operands.begin(), expression.operands.end(), divides);
}

// 1 / n would silently be 0.
Setting read_real(const JsonNode& node) {
    Setting setting = read_setting(node);
    if (divides(setting.expression)) {
        node.place.fail("'/' rounds down in a scenario; for a fraction write 0.25 or n^-1, and for "
                        "a whole quotient make it a var");
    }
    return setting;
}

ArgumentSpec read_scalar(const JsonNode& node) {
    node.allow_only({"name", "scalar", "value"});
    const ElementType type = read_type(node.require("scalar"));
    const JsonNode& value = node.require("value");
    return {node.place,
            {.type = type},
            false,
            is_floating(type) ? read_real(value) : read_setting(value)};
}

ArgumentSpec read_buffer(const JsonNode& node) {
    node.allow_only(
        {"name", "buffer", "count", "fill", "expect", "atol", "rtol", "equal_nan", "check"});
    ArgumentSpec buffer{node.place,
                        {.type = read_type(node.require("buffer")),
                         .fill = read_formula(node.find("fill")),
                         .expect = read_formula(node.find("expect")),
                         .checked = read_flag(node.find("check"), true),
                         .tolerance = {.equal_nan = read_flag(node.find("equal_nan"), false)}},
                        true,
                        read_setting(node.require("count"))};
    for (const auto& [key, setting] :
         {std::pair("atol", &buffer.atol), std::pair("rtol", &buffer.rtol)}) {
        if (const JsonNode* const given = node.find(key)) {
            *setting = read_real(*given);
        }
    }
    if (buffer.fixed.expect.empty() && (buffer.atol || buffer.rtol || buffer.fixed.is_tolerant())) {
        node.place.fail("'atol', 'rtol' and 'equal_nan' apply to an 'expect', and there is none");
    }
    if (!buffer.fixed.expect.empty() && !buffer.fixed.checked) {
        node.place.fail("give 'expect' or \"check\": false, not both");
    }
    return buffer;
}

u64 scalar_bits(const ArgumentSpec& scalar, Scope& scope) {
    const ElementType type = scalar.fixed.type;
    const Setting& setting = scalar.number;
    const Number value = scope.number(setting);
    if (is_floating(type)) {
        const u64 bits = nearest_real(type, value.to_double());
        if (std::isinf(value_of(type, bits))) {
            setting.place.fail(
                formatted("{} does not fit the type {}", value.to_double(), name_of(type)));
        }
        return bits;
    }
    const i128 most = traits_of(type).largest_whole;
    const i128 least = is_unsigned(type) ? 0 : -most - 1;
    if (Number(kLargestSize) < value && !(Number(most) < value)) {
        return static_cast<u64>((value - (i128{1} << 64)).to_integer());
    }
    const i64 whole = scope.integer(setting);
    if (whole < least || whole > most) {
        setting.place.fail(formatted(
            "{} does not fit the type {}, which holds {} to {}{}", with_commas(whole),
            name_of(type), with_commas(least), with_commas(most),
            size_of(type) == 4
                ? formatted("; to wrap it on purpose, write {}({})", name_of(type), setting.written)
                : ""));
    }
    return static_cast<u64>(whole) & element_mask(size_of(type));
}

double tolerance_of(const std::optional<Setting>& setting, Scope& scope) {
    const double tolerance = setting ? scope.number(*setting).to_double() : 0;
    if (tolerance < 0) {
        setting->place.fail("a tolerance cannot be negative");
    }
    return tolerance;
}

KernelArgument evaluate_argument(const ArgumentSpec& spec, Scope& scope) {
    KernelArgument argument = spec.fixed;
    if (!spec.is_buffer) {
        argument.bits = scalar_bits(spec, scope);
        return argument;
    }
    const i64 count = scope.integer(spec.number);
    if (count < 1) {
        spec.number.place.fail(
            formatted("'count' is {}, and must be at least 1", with_commas(count)));
    }
    argument.count = count;
    argument.tolerance.absolute = tolerance_of(spec.atol, scope);
    argument.tolerance.relative = tolerance_of(spec.rtol, scope);
    return argument;
}

} // namespace

std::vector<ArgumentSpec> read_arguments(const JsonNode* node) {
    std::vector<ArgumentSpec> arguments;
    if (node == nullptr) {
        return arguments;
    }
    if (node->kind != JsonNode::Kind::list || node->children.size() > kMostArguments) {
        node->place.fail(formatted("expected a list of up to {} arguments", kMostArguments));
    }
    for (const JsonNode& item : node->children) {
        const bool is_scalar = item.find("scalar") != nullptr;
        if (is_scalar == (item.find("buffer") != nullptr)) {
            item.place.fail(R"(an argument has either "buffer": TYPE or "scalar": TYPE)");
        }
        ArgumentSpec argument = is_scalar ? read_scalar(item) : read_buffer(item);
        const JsonNode* const name = item.find("name");
        argument.fixed.name =
            name != nullptr ? trimmed(name->string()) : formatted("arg{}", arguments.size());
        if (!is_name(argument.fixed.name) && !is_scalar) {
            item.place.fail(
                "a buffer's name is made of letters, digits and _, and is not a reserved word");
        }
        arguments.push_back(std::move(argument));
    }
    return arguments;
}

KernelCall evaluate_call(const KernelSpec& kernel, const Named<Scalar>& values, Scope& scope) {
    KernelCall call{.entry = std::get<std::string>(*find_named(values, "entry")),
                    .program = kernel.program};
    for (const ArgumentSpec& argument : kernel.arguments) {
        call.arguments.push_back(evaluate_argument(argument, scope));
    }
    for (const Setting& name : kernel.formula_names) {
        call.values.emplace_back(name.written, *find_named(values, name.written));
    }
    return call;
}

} // namespace culimit
