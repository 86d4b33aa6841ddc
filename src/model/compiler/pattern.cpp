#include "model/compiler/pattern.h"

#include "model/compiler/words.h"

#include <fnmatch.h>

#include <map>
#include <sstream>

namespace culimit::compiler {
namespace {

constexpr std::string_view kLiteralMark = "literal";

std::vector<std::string> alternatives_in(std::string_view text) {
    std::vector<std::string> all;
    std::istringstream parts{std::string(text)};
    for (std::string part; std::getline(parts, part, '|');) {
        all.push_back(part);
    }
    return all;
}

bool fits_any(const std::vector<std::string>& globs, std::string_view word) {
    const std::string text(word);
    return std::ranges::any_of(
        globs, [&](const std::string& glob) { return fnmatch(glob.c_str(), text.c_str(), 0) == 0; });
}

// An integer's width stands for both of its types.
std::string type_in_pattern(const Operation& operation) {
    const bool is_plain = operation.type->is_integer() && operation.element == nullptr;
    return is_plain ? std::to_string(operation.type->bits)
                    : operation.name.substr(std::min(operation.name.size(), operation.stem().size() + 1));
}

bool names(const Pattern::Node& node, const Operation& operation) {
    return fits_any(node.stems, operation.stem()) &&
           (node.types.empty() || fits_any(node.types, type_in_pattern(operation)) ||
            fits_any(node.types, operation.name.substr(operation.name.find('.') + 1)));
}

Pattern::Node parse_node(Words& words, int depth) {
    constexpr int kDeepest = 64;
    if (depth > kDeepest) {
        throw ValueError("it is nested too deeply");
    }
    Pattern::Node node{.is_distant = words.take('~')};
    const std::string_view name = words.word("an operation");
    const std::size_t dot = std::min(name.size(), name.find('.'));
    node.stems = alternatives_in(name.substr(0, dot));
    node.types = alternatives_in(name.substr(std::min(name.size(), dot + 1)));
    while (words.take('[')) {
        if (const std::string_view mark = words.word("a mark"); mark == kLiteralMark) {
            node.has_literal = true;
        } else {
            node.marks.push_back(parse_name<Mark>("mark", mark));
        }
        words.require(']');
    }
    if (words.take('(')) {
        do {
            node.operands.push_back(parse_node(words, depth + 1));
        } while (words.take(','));
        words.require(')');
    }
    return node;
}

// The statements whose values reach that one directly. A variable hands on all that it is set to.
std::vector<std::size_t> sources_of(const Program& program, std::size_t at) {
    std::vector<std::size_t> found;
    const auto add = [&](const Operand& operand) {
        if (operand.from && !contains(found, *operand.from)) {
            found.push_back(*operand.from);
        }
    };
    std::ranges::for_each(program.statements[at].operands, add);
    for (std::size_t next = 0; next < found.size(); ++next) {
        const std::size_t held = found[next];
        for (const Statement& other : program.statements) {
            if (other.form() == Form::assignment && other.operands[0].from == held) {
                add(other.operands[1]);
                add(program.statements[held].operands[0]);
            }
        }
    }
    return found;
}

class Matcher {
public:
    Matcher(const Program& program, const Evaluation& evaluation)
        : program_(program), evaluation_(evaluation) {}

    Inputs among(const Pattern::Node& node, const std::vector<std::size_t>& statements) {
        Inputs found;
        for (const std::size_t at : statements) {
            const auto [known, is_new] = matches_.try_emplace({&node, at});
            if (is_new) {
                known->second = match(node, at);
            }
            found |= known->second;
        }
        return found;
    }

    std::vector<std::size_t> leading_to(std::size_t end) const {
        std::vector<bool> wanted(program_.statements.size());
        wanted[end] = true;
        wanted = needed_by(program_, std::move(wanted));
        std::vector<std::size_t> all;
        for (std::size_t at = 0; at < wanted.size(); ++at) {
            all.insert(all.end(), wanted[at] && at != end ? 1 : 0, at);
        }
        return all;
    }

private:
    Inputs match(const Pattern::Node& node, std::size_t at) {
        const Statement& statement = program_.statements[at];
        Inputs found;
        if (!names(node, *statement.operation) ||
            (node.has_literal && std::ranges::all_of(statement.operands, [](const Operand& one) {
                 return one.from.has_value();
             }))) {
            return found;
        }
        found.set();
        for (const Mark mark : node.marks) {
            found &= evaluation_.marks[at].at(static_cast<std::size_t>(mark));
        }
        for (const Pattern::Node& operand : node.operands) {
            found &= among(operand, operand.is_distant ? leading_to(at) : sources_of(program_, at));
        }
        return found;
    }

    const Program& program_;
    const Evaluation& evaluation_;
    std::map<std::pair<const Pattern::Node*, std::size_t>, Inputs> matches_;
};

class PatternWriter {
public:
    PatternWriter(const Program& program, const Evaluation& evaluation, const Inputs& wrong)
        : program_(program), evaluation_(evaluation), wrong_(wrong),
          is_written_(program.statements.size()) {}

    // Empty for a statement that says nothing of a cause, or that has been written already.
    std::string text_at(std::size_t at) {
        const Statement& statement = program_.statements[at];
        const Operation& operation = *statement.operation;
        if (is_written_[at] ||
            contains(std::array{Form::input, Form::output, Form::end, Form::assignment},
                     operation.form)) {
            return {};
        }
        is_written_[at] = true;
        const std::string type = type_in_pattern(operation);
        std::string text = formatted("{}{}{}", operation.stem(), type.empty() ? "" : ".", type);
        for (const Mark mark : {Mark::least, Mark::nan, Mark::wraps}) {
            const Inputs& marked = evaluation_.marks[at].at(static_cast<std::size_t>(mark));
            if (operation.result != &kPred && (wrong_ & ~marked).none() && !marked.all()) {
                text += formatted("[{}]", name_of(mark));
                break;
            }
        }
        std::vector<std::string> operands;
        for (const auto& [from, literal] : statement.operands) {
            if (!from && !operation.is_given() && !text.ends_with("l]")) {
                text += formatted("[{}]", kLiteralMark);
            } else if (const std::string inner = from ? text_at(*from) : ""; !inner.empty()) {
                operands.push_back(inner);
            }
        }
        return operands.empty() ? text : formatted("{}({})", text, joined(operands, ", "));
    }

private:
    const Program& program_;
    const Evaluation& evaluation_;
    const Inputs& wrong_;
    std::vector<bool> is_written_;
};

} // namespace

Pattern parse_pattern(std::string_view text) {
    Words words(text);
    Pattern pattern;
    try {
        do {
            pattern.parts.push_back(parse_node(words, 0));
        } while (words.take('&'));
        if (!words.is_at_end()) {
            words.fail("'&'");
        }
    } catch (const ValueError& error) {
        throw ValueError(formatted("in the pattern: {}", error.what()));
    }
    return pattern;
}

void check_names(const Pattern& pattern) {
    for (const Pattern::Node& node : pattern.parts) {
        for (const std::string& stem : node.stems) {
            if (std::ranges::none_of(all_operations(), [&](const Operation& one) {
                    return names({{stem}, node.types}, one);
                })) {
                throw ValueError(formatted("in the pattern: '{}' fits no operation{}", stem,
                                           node.types.empty() ? "" : " of its types"));
            }
        }
        check_names({node.operands});
    }
}

Inputs inputs_meeting(const std::vector<Pattern>& patterns, const Program& program,
                      const Evaluation& evaluation, std::size_t output) {
    Matcher matcher(program, evaluation);
    std::vector<std::size_t> statements = matcher.leading_to(output);
    statements.push_back(output);
    Inputs any;
    for (const Pattern& pattern : patterns) {
        Inputs found = Inputs().set();
        for (const Pattern::Node& part : pattern.parts) {
            found &= found.any() ? matcher.among(part, statements) : found;
        }
        any |= found;
    }
    return any;
}

std::string pattern_of(const Program& program, const Evaluation& evaluation, const Inputs& wrong) {
    PatternWriter writer(program, evaluation, wrong);
    std::vector<std::string> parts;
    for (std::size_t at = program.statements.size(); at-- != 0;) {
        if (std::string part = writer.text_at(at); !part.empty()) {
            parts.push_back(std::move(part));
        }
    }
    return parts.empty() ? program.statements.back().operation->name : joined(parts, " & ");
}

} // namespace culimit::compiler
