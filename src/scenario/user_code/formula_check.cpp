#include "scenario/user_code/formula_check.h"

#include "model/user_code/formulas.h"
#include "scenario/name_check.h"
#include "scenario/setting_reader.h"
#include "support/cpp_tokens.h"

#include <map>
#include <set>

namespace culimit {
namespace {

// It is set into a source file, and must stay inside its own brackets there.
void require_one_expression(const std::vector<Token>& tokens, const Place& place) {
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view text = tokens[at].text;
        depth += text == "(" || text == "{" ? 1 : text == ")" || text == "}" ? -1 : 0;
        if (depth < 0 || (depth == 0 && text == ";") || tokens[at].kind == Token::Kind::directive ||
            (at + 1 == tokens.size() && depth != 0)) {
            place.fail("a formula is one C++ expression, with its brackets balanced");
        }
        if (at >= 2 && tokens[at - 1].text == "^" && tokens[at].kind == Token::Kind::number &&
            tokens[at - 2].kind == Token::Kind::number) {
            place.fail(formatted("a formula is C++, where {}^{} is XOR; for a power write a shift, "
                                 "such as (1L << 31), or use a var",
                                 tokens[at - 2].text, text));
        }
    }
}

class FormulaCheck {
public:
    FormulaCheck(const std::vector<ArgumentSpec>& arguments, const CaseSpec& spec,
                 const Named<Setting>& scenario_vars)
        : arguments_(arguments), probe_(*spec.probe), numbers_(varied_names(spec)) {
        for (const Named<Setting>* const settings : {&spec.settings, &scenario_vars}) {
            for (const auto& [name, setting] : *settings) {
                numbers_.push_back(name);
            }
        }
        std::erase_if(numbers_, [&](const std::string& name) {
            return probe_.find(name) != nullptr && probe_.find(name)->is_word();
        });
    }

    std::vector<Setting> check() {
        std::vector<UserArgument> fixed;
        for (const ArgumentSpec& argument : arguments_) {
            fixed.push_back(argument.fixed);
            if (argument.is_buffer()) {
                add_buffer(argument);
            }
        }
        for (std::size_t at = 0; at < arguments_.size(); ++at) {
            const ArgumentSpec& buffer = arguments_[at];
            const std::set<std::string> sources =
                check_names(fixed[at].fill, buffer.place.of_member("fill"));
            fill_sources_[fixed[at].name].insert(sources.begin(), sources.end());
            check_names(fixed[at].expect, buffer.place.of_member("expect"));
            if (mentions(fixed[at].expect, "hash") && !owner_of_hash(fixed, at)) {
                buffer.place.of_member("expect").fail(
                    "hash(i) differs for each buffer, and it is not clear which buffer is meant "
                    "here; use NAME(i), the fill of that buffer");
            }
        }
        for (const auto& [name, buffer] : buffers_) {
            require_no_cycle(*buffer);
        }
        return std::move(used_);
    }

private:
    void add_buffer(const ArgumentSpec& buffer) {
        const std::string& name = buffer.fixed.name;
        const bool is_var = contains(numbers_, name) && probe_.find(name) == nullptr;
        if (is_taken_by_formulas(name) || is_var || !buffers_.emplace(name, &buffer).second) {
            buffer.place.fail(formatted("the name '{}' is taken by {}; give the buffer another",
                                        name,
                                        is_taken_by_formulas(name) ? "formulas"
                                        : is_var                   ? "a var"
                                                                   : "an earlier buffer"));
        }
    }

    // Returns the buffers whose fills it uses. An unknown name is left to the compiler.
    std::set<std::string> check_names(std::string_view formula, const Place& place) {
        const std::vector<Token> tokens = tokens_of(formula);
        require_one_expression(tokens, place);
        std::set<std::string> sources;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const std::string name(tokens[at].text);
            if (const auto buffer = buffers_.find(name); buffer != buffers_.end()) {
                if (buffer->second->fixed.fill.empty()) {
                    place.fail(formatted("{0}(j) is the fill of '{0}', which has none", name));
                }
                if (at + 1 == tokens.size() || tokens[at + 1].text != "(") {
                    place.fail(formatted(
                        "an element of '{0}' is written {0}(j), with round brackets", name));
                }
                sources.insert(name);
            } else if (contains(numbers_, name)) {
                use_number(name, place);
            }
        }
        return sources;
    }

    void use_number(const std::string& name, const Place& place) {
        if (is_taken_by_formulas(name)) {
            place.fail(formatted("'{}' has its own meaning in a formula; give the var another name",
                                 name));
        }
        if (std::none_of(used_.begin(), used_.end(),
                         [&](const Setting& one) { return one.written == name; })) {
            used_.push_back(make_setting(place, name));
        }
    }

    void require_no_cycle(const ArgumentSpec& buffer) {
        std::set<std::string> reached = fill_sources_[buffer.fixed.name];
        for (std::size_t before = 0; reached.size() != before;) {
            before = reached.size();
            for (const std::string& name : std::set(reached)) {
                reached.insert(fill_sources_[name].begin(), fill_sources_[name].end());
            }
        }
        if (reached.contains(buffer.fixed.name)) {
            buffer.place.of_member("fill").fail(
                formatted("the fill of '{}' depends on itself", buffer.fixed.name));
        }
    }

    const std::vector<ArgumentSpec>& arguments_;
    const Probe& probe_;
    // The vars and parameters that a formula may use.
    std::vector<std::string> numbers_;
    std::map<std::string, const ArgumentSpec*> buffers_;
    std::map<std::string, std::set<std::string>> fill_sources_;
    std::vector<Setting> used_;
};

} // namespace

bool is_taken_by_formulas(std::string_view name) {
    return name == "i" || name == "hash" || name == "stored" ||
           contains(type_names_up_to(ElementType::float2), name);
}

std::vector<Setting> check_formulas(const std::vector<ArgumentSpec>& arguments,
                                    const CaseSpec& spec, const Named<Setting>& scenario_vars) {
    return FormulaCheck(arguments, spec, scenario_vars).check();
}

} // namespace culimit
