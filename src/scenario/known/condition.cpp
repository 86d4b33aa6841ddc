#include "scenario/known/condition.h"

namespace culimit {
namespace {

constexpr std::string_view kSeen = "seen.";
// Of an operand: the elements from the first of one matrix to its last, and to the last of the
// batch, and the bytes from one column or row, and from one matrix, to the next.
constexpr std::array<std::string_view, 4> kMeasures{"span.", "extent.", "pitch.", "batch_pitch."};
// In place of an operand's name: the largest of them all.
constexpr std::string_view kAnyOperand = "any";

// The keys of a result's `details`. Only stored reports and lists have most_lost_terms.
constexpr std::array kDetails{"call",          "engine",
                              "algorithm",     "tile",
                              "split_k",       "reduction",
                              "swizzling",     "custom_option",
                              "stages",        "workspace_used",
                              "lost_terms",    "most_lost_terms",
                              "missing_terms", "wrong_where_first_wraps",
                              "result",        "elements",
                              "reached"};

Named<std::optional<i128>> seen_counts(const Observation& seen) {
    return {{"checked", seen.checked},     {"mismatches", seen.mismatches},
            {"unwritten", seen.unwritten}, {"first_bad", seen.first_bad},
            {"last_bad", seen.last_bad},   {"terms_covered", seen.terms_covered}};
}

std::vector<std::string> known_names(const Probe& probe, bool sees_result) {
    const std::vector<std::string_view> parameters = probe.parameter_names();
    std::vector<std::string> names(parameters.begin(), parameters.end());
    for (const auto& [name, value] : numeric_facts({})) {
        names.push_back(name);
    }
    std::vector<std::string_view> operands = probe.operands;
    operands.insert(operands.end(), probe.is_routine() ? 1 : 0, kAnyOperand);
    for (const std::string_view operand : operands) {
        for (const std::string_view measure : kMeasures) {
            names.push_back(formatted("{}{}", measure, operand));
        }
    }
    if (sees_result) {
        for (const auto& [name, value] : seen_counts({})) {
            names.push_back(formatted("{}{}", kSeen, name));
        }
        for (const std::string_view name : kDetails) {
            names.push_back(formatted("{}{}", kSeen, name));
        }
    }
    return names;
}

void check_words(const Expression& expression, const Probe& probe) {
    const std::vector<Expression>& operands = expression.operands;
    for (std::size_t at = 0; at < operands.size(); ++at) {
        check_words(operands[at], probe);
        const Parameter* const parameter = probe.find(operands[at].symbol);
        const Word* const word =
            operands.size() == 2 ? std::get_if<Word>(&operands[1 - at].constant) : nullptr;
        if (operands[at].kind == Expression::Kind::name && parameter != nullptr &&
            word != nullptr && parameter->kind != ParameterKind::text) {
            choose(parameter->name, word->text, parameter->choices);
        }
    }
}

template <class Integer> Value as_value(const std::optional<Integer>& number) {
    if (!number) {
        throw ValueError("absent");
    }
    return Number(*number);
}

// 0 where the call has no such operand, or for a batch_pitch no batch.
u64 measure_in(const Plan& plan, std::size_t measure, std::string_view operand) {
    u64 largest = 0;
    for (const Buffer& buffer : plan.operands()) {
        if (buffer.name == operand || operand == kAnyOperand) {
            const Shape& shape = buffer.operand.value().shape;
            const u64 size = buffer.operand.value().element_bytes;
            largest = std::max(
                largest, std::array{shape.span(), shape.extent() - shape.view.offset,
                                    shape.view.stride.divisor * size,
                                    shape.batches > 1 ? shape.view.batch_stride.divisor * size : 0}
                             .at(measure));
        }
    }
    return largest;
}

// None where a value that it needs is absent.
std::optional<bool> truth_of(const Expression& condition, const Probe& probe,
                             const Named<Scalar>& params, const DeviceFacts& facts,
                             const Observation& seen, const Plan* plan) {
    std::optional<Plan> made;
    const auto lookup = [&](const std::string& name) {
        for (std::size_t measure = 0; measure < kMeasures.size(); ++measure) {
            if (name.starts_with(kMeasures.at(measure))) {
                if (plan == nullptr) {
                    plan =
                        &made.emplace(probe.plan({params, facts, 0, std::nullopt, Guard::canary}));
                }
                return Value(
                    Number(measure_in(*plan, measure, name.substr(kMeasures.at(measure).size()))));
            }
        }
        if (name.starts_with("device.")) {
            return as_value(*find_named(numeric_facts(facts), name));
        }
        if (!name.starts_with(kSeen)) {
            return value_in_expression(find_named(params, name));
        }
        const auto counts = seen_counts(seen);
        const std::optional<i128>* const count = find_named(counts, name.substr(kSeen.size()));
        return count != nullptr
                   ? as_value(*count)
                   : value_in_expression(find_named(seen.details, name.substr(kSeen.size())));
    };
    try {
        return as_number(evaluate(condition, lookup)) != 0;
    } catch (const ValueError&) {
        return std::nullopt;
    }
}

} // namespace

void check_condition(const Expression& condition, const Probe& probe, bool sees_result) {
    const std::vector<std::string> known = known_names(probe, sees_result);
    for (const std::string& name : names_in(condition)) {
        if (!contains(known, name)) {
            throw ValueError(name.starts_with(kSeen) && !sees_result
                                 ? formatted("'{}' belongs in 'seen', not in 'when'", name)
                                 : unknown_word("name", name, {known.begin(), known.end()}));
        }
    }
    check_words(condition, probe);
}

bool holds(const Expression& condition, const Probe& probe, const Named<Scalar>& params,
           const DeviceFacts& facts, const Observation& seen, const Plan* plan) {
    return truth_of(condition, probe, params, facts, seen, plan).value_or(false);
}

bool may_hold(const Expression& condition, const Probe& probe, const Named<Scalar>& params,
              const DeviceFacts& facts, const Observation& seen) {
    if (condition.kind == Expression::Kind::operation &&
        (condition.symbol == "and" || condition.symbol == "&&")) {
        return std::ranges::all_of(condition.operands, [&](const Expression& part) {
            return may_hold(part, probe, params, facts, seen);
        });
    }
    return truth_of(condition, probe, params, facts, seen, nullptr).value_or(true);
}

} // namespace culimit
