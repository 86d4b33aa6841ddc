#include "scenario/scope.h"

namespace culimit {
namespace {

constexpr std::size_t kLongestChainOfNames = 16;

bool is_literal(const Expression& expression) {
    return expression.kind == Expression::Kind::constant ||
           (expression.symbol == "negate" && expression.operands.size() == 1 &&
            is_literal(expression.operands[0]));
}

} // namespace

Number Scope::number(const Setting& setting) {
    return setting.place.blame([&] {
        return as_number(evaluate(setting.expression(),
                                  [&](const std::string& name) { return value_of(name); }));
    });
}

i64 Scope::integer(const Setting& setting) {
    const Number value = number(setting);
    if (!value.is_whole() && is_literal(setting.expression())) {
        setting.place.fail(formatted("{} is not a whole number", setting.written));
    }
    return setting.place.blame([&] { return value.to_integer(); });
}

const Setting& Scope::setting_of(const std::string& name) const {
    for (const Named<Setting>* const settings : {&point_, &spec_.settings}) {
        if (const Setting* const setting = find_named(*settings, name)) {
            return *setting;
        }
    }
    throw ValueError(
        formatted("'{}' has no value yet here: a range can use only what is swept before it, and "
                  "neither a range nor 'where' can use what is searched",
                  name));
}

Value Scope::fact(const std::string& name) {
    if (facts_ == nullptr) {
        throw NeedsDevice{};
    }
    used_device_ = true;
    const std::optional<u64>& value = *find_named(*facts_, name);
    if (!value) {
        throw ValueError(formatted("this device does not report {}", name));
    }
    return Number(*value);
}

Value Scope::parameter_value(const Parameter& parameter, const Setting& setting) {
    if (parameter.is_word() || parameter.kind == ParameterKind::duration) {
        return setting.expression().constant;
    }
    if (parameter.allows_fractions) {
        const Number any = number(setting);
        // A whole one must fit 64 bits.
        setting.place.blame([&] { return any.to_integer(); });
        return any;
    }
    const i64 value = integer(setting);
    if (value < parameter.least || value > parameter.most) {
        const std::string rule = parameter.kind == ParameterKind::flag ? "true or false"
                                 : value < parameter.least
                                     ? "at least " + with_commas(parameter.least)
                                     : "at most " + with_commas(parameter.most);
        setting.place.fail(formatted("'{}' is {}{}, and must be {}", parameter.name,
                                     value < 0 ? "negative, " : "", with_commas(value), rule));
    }
    return Number(value);
}

Value Scope::value_of(const std::string& name) {
    if (name.starts_with("device.")) {
        return fact(name);
    }
    if (const Value* const value = find_named(known_, name)) {
        return *value;
    }
    if (contains(in_progress_, name)) {
        throw ValueError(
            formatted("'{0}' depends on itself: {1} -> {0}", name, joined(in_progress_, " -> ")));
    }
    if (in_progress_.size() == kLongestChainOfNames) {
        throw ValueError(formatted("names depend on each other deeper than the limit of {}",
                                   kLongestChainOfNames));
    }
    const Setting& setting = setting_of(name);
    const Parameter* const parameter = spec_.parameter_at(name);
    in_progress_.push_back(name);
    known_.emplace_back(name, parameter != nullptr ? parameter_value(*parameter, setting)
                                                   : Value(number(setting)));
    in_progress_.pop_back();
    return known_.back().second;
}

Named<Scalar> Scope::all_values() {
    Named<Scalar> values;
    for (const Parameter& parameter : spec_.probe->parameters) {
        if (parameter.is_read_apart) {
            continue;
        }
        const Value value = value_of(spec_.key_of(parameter.name));
        values.emplace_back(parameter.name,
                            parameter.is_word() ? Scalar(std::get<Word>(value).text)
                            : parameter.kind == ParameterKind::flag ? Scalar(as_number(value) != 0)
                            : as_number(value).is_whole() ? Scalar(as_number(value).to_integer())
                                                          : Scalar(as_number(value).to_double()));
    }
    for (const Named<Setting>* const settings : {&point_, &spec_.settings}) {
        for (const auto& [name, setting] : *settings) {
            if (spec_.probe->find(name) == nullptr && spec_.parameter_at(name) == nullptr) {
                const Number value = as_number(value_of(name));
                const auto whole = [&] { return value.to_integer(); };
                values.emplace_back(name, value.is_whole() ? Scalar(setting.place.blame(whole))
                                                           : Scalar(value.to_double()));
            }
        }
    }
    return values;
}

} // namespace culimit
