#include "scenario/likely_mistakes.h"

#include "scenario/name_check.h"
#include "support/cpp_tokens.h"

#include <bit>
#include <set>

namespace culimit {
namespace {

constexpr std::size_t kMostRemarks = 50;

void add_remark(std::vector<std::string>& remarks, const Place& place, std::string_view text) {
    if (remarks.size() < kMostRemarks) {
        add_missing(remarks, {formatted("{}: {}", place.describe(), text)});
    }
}

// Such as "1,000", where the comma at that position has such digits on both sides and no space.
std::string grouped_number(const std::vector<Token>& tokens, std::size_t comma) {
    const auto has_digits = [&](std::size_t at, std::size_t fewest) {
        const std::string_view text = at < tokens.size() ? tokens[at].text : "";
        const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
        return digits >= fewest && digits <= 3;
    };
    if (tokens[comma].text != "," || comma == 0 || !has_digits(comma - 1, 1) ||
        !has_digits(comma + 1, 3)) {
        return {};
    }
    const std::string whole(tokens[comma - 1].text.begin(), tokens[comma + 1].text.end());
    return whole.find(' ') == std::string::npos ? whole : "";
}

// Empty where it has none. The braces of a lambda may hold any statement.
std::string operator_slip(const std::vector<Token>& tokens) {
    const auto text_at = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : " "; };
    // For each open bracket, whether commas belong in it.
    std::vector<bool> takes_commas{false};
    i64 braces = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view text = tokens[at].text;
        const char before = text_at(at - 1).back();
        braces += text == "{" ? 1 : text == "}" ? -1 : 0;
        if (text == "(" || text == "[") {
            takes_commas.push_back(text == "[" || before == ']' || before == '}' ||
                                   (at != 0 && tokens[at - 1].kind == Token::Kind::name));
        } else if ((text == ")" || text == "]") && takes_commas.size() > 1) {
            takes_commas.pop_back();
        } else if (braces == 0 && text == "," && !takes_commas.back()) {
            return "in C++, this comma throws away all that stands before it; write numbers "
                   "without thousands separators and with a decimal point";
        } else if (braces == 0 && text == "=" && text_at(at + 1) != "=" &&
                   !contains(std::string_view("=<>!["), before)) {
            return "in C++, '=' assigns; to compare, write '=='";
        }
    }
    return {};
}

// [128,256,512] is a list, but [65,536] and [12,345, 23,456] hardly are.
bool seems_one_number(std::span<const JsonNode> parts, bool is_whole_list) {
    constexpr std::size_t kMostParts = 6;
    if (parts.size() < 2 || parts.size() > kMostParts) {
        return false;
    }
    u64 whole = 0;
    bool are_powers_of_two = true;
    for (const JsonNode& part : parts) {
        if ((&part == parts.data() ? part.text.size() > 3 : part.text.size() != 3) ||
            part.text.find_first_not_of("0123456789") != std::string::npos) {
            return false;
        }
        const u64 value = std::stoull(part.text);
        whole = whole * 1000 + value;
        are_powers_of_two &= std::has_single_bit(value);
    }
    return std::has_single_bit(whole - 1) || std::has_single_bit(whole) ||
           std::has_single_bit(whole + 1) || !(is_whole_list || are_powers_of_two);
}

class Reviewer {
public:
    Reviewer(Scenario& scenario, const Named<Setting>& vars) : scenario_(scenario), vars_(vars) {}

    void review() {
        for (const auto& spec : scenario_.cases) {
            const Named<const Setting*> settings = all_settings(*spec);
            for (const auto& [name, setting] : settings) {
                check_separators(setting->written, setting->place);
                if (!setting->is_default) {
                    check_clashes(*spec, *setting);
                }
            }
            if (spec->call) {
                check_formulas(*spec->call);
            }
            check_use_of_vars(*spec, settings);
        }
        for (const auto& [name, setting] : vars_) {
            if (!mentioned_.contains(name)) {
                warn_of_unused(name, setting.place, false);
            }
        }
    }

private:
    // Among a function's arguments, as in min(n, 1,000).
    void check_separators(std::string_view text, const Place& place) {
        const std::vector<Token> tokens =
            contains(text, ',') ? tokens_of(text) : std::vector<Token>{};
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const std::string number = grouped_number(tokens, at);
            const bool is_sure = !number.empty() && tokens[at + 1].text.starts_with('0');
            if (is_sure || (!number.empty() && text.find(", ") != std::string_view::npos)) {
                add_remark(is_sure ? scenario_.mistakes : scenario_.warnings, place,
                           formatted("'{}' is read as two numbers; write numbers without thousands "
                                     "separators, and a space between arguments",
                                     number));
            }
        }
    }

    void check_formulas(const CallSpec& call) {
        for (const ArgumentSpec& buffer : call.arguments) {
            for (const auto& [key, formula] : {std::pair("fill", &buffer.fixed.fill),
                                               std::pair("expect", &buffer.fixed.expect)}) {
                if (const std::string slip = operator_slip(tokens_of(*formula)); !slip.empty()) {
                    add_remark(scenario_.mistakes, buffer.place.of_member(key), slip);
                }
                check_separators(*formula, buffer.place.of_member(key));
            }
        }
    }

    // A sweep rightly takes the place of a var.
    void check_clashes(const CaseSpec& spec, const Setting& user) {
        for (const std::string& name : names_in(user.expression())) {
            const Setting* const var = find_named(vars_, name);
            const Setting* const parameter = find_named(spec.settings, name);
            if (contains(spec.hidden_parameters, name)) {
                add_remark(scenario_.warnings, user.place,
                           formatted("'{}' means the var here, and the parameter of {} with that "
                                     "name keeps its default",
                                     name, spec.probe->name));
            }
            if (var != nullptr && parameter != nullptr && spec.parameter_at(name) != nullptr &&
                parameter->written != var->written) {
                add_remark(
                    scenario_.mistakes, user.place,
                    formatted("'{}' is both a parameter of {} and the scenario's var on line {}; "
                              "rename the var, or set the parameter in 'params' and remove the var",
                              name, spec.probe->name, var->place.line));
            }
        }
    }

    // A swept var that only `where` uses still gives the same case at each of its values.
    void check_use_of_vars(const CaseSpec& spec, const Named<const Setting*>& settings) {
        const std::vector<std::string> varied = varied_names(spec);
        const auto is_var = [&](const std::string& name) {
            return !name.empty() && spec.parameter_at(name) == nullptr;
        };
        std::set<std::string> used;
        for (std::size_t before = 1; std::exchange(before, used.size()) != used.size();) {
            for (const auto& [owner, setting] : settings) {
                if (setting->is_default || (is_var(owner) && !used.contains(owner))) {
                    continue;
                }
                for (const std::string& name : names_in(setting->expression())) {
                    mentioned_.insert(name);
                    if (!spec.where || setting != &*spec.where || !contains(varied, name)) {
                        used.insert(name);
                    }
                }
            }
        }
        for (const auto& [name, setting] : spec.settings) {
            if (is_var(name) && !used.contains(name)) {
                warn_of_unused(name, setting.place, false);
            }
        }
        for (const std::string& name : varied) {
            if (is_var(name) && !used.contains(name)) {
                warn_of_unused(name, spec.place, true);
            }
        }
    }

    void warn_of_unused(const std::string& name, const Place& place, bool is_varied) {
        mentioned_.insert(name);
        add_remark(scenario_.warnings, place,
                   formatted("no parameter or argument uses the var '{}'{}", name,
                             is_varied ? ", so the same case is run at each of its values" : ""));
    }

    Scenario& scenario_;
    const Named<Setting>& vars_;
    // The names that some case uses, or that have had their warning.
    std::set<std::string> mentioned_;
};

} // namespace

void find_likely_mistakes(Scenario& scenario, const Named<Setting>& vars) {
    Reviewer(scenario, vars).review();
}

void find_split_numbers(Scenario& scenario, const JsonNode& list) {
    const std::vector<JsonNode>& items = list.children;
    for (auto first = items.begin(); first != items.end();) {
        const auto end = std::find_if_not(
            first + 1, items.end(), [](const JsonNode& item) { return item.follows_bare_comma; });
        const std::span parts(std::exchange(first, end), end);
        if (seems_one_number(parts, parts.size() == items.size())) {
            std::vector<std::string> texts(parts.size());
            std::ranges::transform(parts, texts.begin(), &JsonNode::text);
            add_remark(scenario.warnings, parts.front().place,
                       formatted("'{}' is read as {} numbers; write numbers without thousands "
                                 "separators, and a space between values",
                                 joined(texts, ","), parts.size()));
        }
    }
}

} // namespace culimit
