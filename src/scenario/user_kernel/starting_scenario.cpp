#include "scenario/user_kernel/starting_scenario.h"

#include "scenario/expression/expression.h"
#include "scenario/user_kernel/formula_check.h"
#include "support/json.h"

#include <bit>
#include <regex>
#include <set>

namespace culimit {
namespace {

// Of a struct that a pointer leads to, whose size the signature does not tell.
constexpr u64 kGuessedBytes = 64;

constexpr std::string_view kCase = R"json(    {{ "name": {0}, "probe": "kernel",
      "sweep": {{ "n": {{ "around": {1} }} }},{2}
      "params": {{
        "source": {3}, "entry": {0},
        "grid": "ceil_div(n, block)", "block": 256,
        "args": [{4}
        ] }} }})json";

// On one line, as a person would write it.
std::string line_of(const Json& json) {
    if (!json.is_structured()) {
        return dump(json);
    }
    std::vector<std::string> parts;
    for (const auto& member : json.items()) {
        parts.push_back((json.is_object() ? dump(member.key()) + ": " : "") +
                        line_of(member.value()));
    }
    return json.is_object() ? formatted("{{ {} }}", joined(parts, ", "))
                            : formatted("[{}]", joined(parts, ", "));
}

bool is_whole_scalar(const KernelParameter& parameter) {
    return !parameter.is_pointer() && parameter.type != "bool" &&
           !is_floating(parameter.plain_type().value_or(ElementType::f32));
}

class CaseWriter {
public:
    CaseWriter(const KernelOutline& kernel, std::vector<std::string>& notes)
        : kernel_(kernel), notes_(notes), names_(kernel.parameter_names) {
        names_.resize(kernel.parameters.size());
    }

    std::string write(const std::string& source) {
        const std::optional<std::size_t> size = size_parameter();
        std::vector<std::string> arguments;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            arguments.push_back("\n          " + line_of(kernel_.parameters[at].is_pointer()
                                                             ? buffer(at)
                                                             : scalar(at, at == size)));
        }
        std::string where;
        if (size) {
            const u64 most =
                traits_of(kernel_.parameters[*size].plain_type().value()).largest_whole;
            where = most >> 32 == 0
                        ? formatted("\n      \"where\": \"n < 2^{}\",", std::bit_width(most))
                        : "";
            note(formatted("'{}' is taken as its size{}", label(*size),
                           where.empty() ? ""
                                         : ", which goes no further than " + with_commas(most)));
        }
        Json around = Json::array({256});
        for (const int power : powers_) {
            around.push_back(formatted("2^{}", power));
        }
        return formatted(kCase, dump(kernel_.entry), line_of(around), where, dump(source),
                         joined(arguments, ","));
    }

private:
    void note(std::string_view text) {
        notes_.push_back(formatted("{}: {}.", kernel_.entry, text));
    }

    std::string label(std::size_t at) const {
        return names_[at].empty() ? formatted("arg{}", at) : names_[at];
    }

    // The first whole number that is named like a size, or else the first.
    std::optional<std::size_t> size_parameter() const {
        static const std::regex like_size("n|n_.*|.*(count|size|len|num|elem|total).*",
                                          std::regex::icase);
        std::optional<std::size_t> first;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (is_whole_scalar(kernel_.parameters[at])) {
                if (std::regex_match(cut_to(names_[at], kLongestExpression), like_size)) {
                    return at;
                }
                first = first.value_or(at);
            }
        }
        return first;
    }

    Json scalar(std::size_t at, bool is_size) const {
        return {{"name", label(at)},
                {"scalar", name_of(kernel_.parameters[at].plain_type().value())},
                {"value", is_size ? Json("n") : Json(1)}};
    }

    Json buffer(std::size_t at) {
        const KernelParameter& parameter = kernel_.parameters[at];
        auto [type, width] = parameter.vector_type();
        if (!type) {
            width = kGuessedBytes;
            note(formatted("'{}' is a {}, and is given {} for each element", label(at),
                           parameter.type, counted(width, "byte")));
        }
        const u64 element_bytes = width * size_of(type.value_or(ElementType::uint8));
        // Where a byte offset, or an index of the parts, passes 31 and 32 bits.
        for (const u64 factor : {element_bytes, width}) {
            const int shift = std::countr_zero(std::bit_floor(factor));
            powers_.insert({31 - shift, 32 - shift});
        }
        const std::string name = label(at);
        const bool is_free = is_name(name) && name != "n" && !is_taken_by_formulas(name);
        Json entry{{"name", is_free ? name : formatted("arg{}", at)},
                   {"buffer", name_of(type.value_or(ElementType::uint8))},
                   {"count", width == 1 ? "n" : formatted("{} * n", width)}};
        if (parameter.is_read_only()) {
            entry["fill"] = "hash(i) % 100";
        }
        return entry;
    }

    const KernelOutline& kernel_;
    std::vector<std::string>& notes_;
    std::vector<std::string> names_;
    std::set<int> powers_{16, 23, 24, 31, 32};
};

} // namespace

StartingScenario starting_scenario(const std::string& source,
                                   const std::vector<KernelOutline>& kernels) {
    StartingScenario scenario;
    std::vector<std::string> cases;
    for (const KernelOutline& kernel : kernels) {
        const auto other = std::find_if(
            kernel.parameters.begin(), kernel.parameters.end(),
            [](const KernelParameter& one) { return !one.is_pointer() && !one.plain_type(); });
        if (other != kernel.parameters.end()) {
            scenario.notes.push_back(formatted("{}: left out, since it takes a {} by value; wrap "
                                               "it in a kernel of pointers and plain numbers.",
                                               kernel.entry, other->type));
        } else {
            cases.push_back(CaseWriter(kernel, scenario.notes).write(source));
        }
    }
    if (cases.empty()) {
        throw InputError(formatted("{}: no kernel can be called from a scenario", source),
                         joined(scenario.notes, "\n"));
    }
    scenario.text = formatted("{{\n  \"cases\": [\n{}\n  ]\n}}\n", joined(cases, ",\n"));
    return scenario;
}

} // namespace culimit
