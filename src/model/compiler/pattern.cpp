#include "model/compiler/pattern.h"

#include "model/compiler/words.h"

#include <charconv>
#include <map>
#include <numeric>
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
    return std::ranges::any_of(globs, [&](std::string_view glob) {
        return glob.ends_with('*') ? word.starts_with(glob.substr(0, glob.size() - 1))
                                   : word == glob;
    });
}

// An integer's width stands for both of its types.
std::string type_in_pattern(const Operation& operation) {
    const bool is_plain = operation.type->is_integer() && operation.element == nullptr;
    return is_plain ? std::to_string(operation.type->bits)
                    : operation.name.substr(
                          std::min(operation.name.size(), operation.stem().size() + 1));
}

bool names(const Pattern::Node& node, const Operation& operation) {
    return fits_any(node.stems, operation.stem()) &&
           (node.types.empty() || fits_any(node.types, type_in_pattern(operation)) ||
            fits_any(node.types, operation.name.substr(operation.name.find('.') + 1)));
}

u64 number_in(std::string_view word) {
    u32 number = 0;
    if (const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
        error != std::errc{} || end != word.end()) {
        throw ValueError(formatted("'{}' is no decimal number below 2^32", word));
    }
    return number;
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
        const std::string_view mark = words.word("a mark");
        if (mark == kLiteralMark) {
            node.least_literal = words.take('>') ? number_in(words.word("a number")) + 1 : 0;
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
    // The list grows meanwhile.
    for (std::size_t next = 0; next < found.size();) {
        const std::size_t held = found[next++];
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
        : program_(program), evaluation_(evaluation) {
        for (const Statement& statement : program.statements) {
            is_constant_.push_back(statement.form() == Form::pure &&
                                   std::ranges::all_of(statement.operands, [&](const Operand& one) {
                                       return !one.from || is_constant_[*one.from];
                                   }));
        }
    }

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
    bool has_literal(const Statement& statement, u64 least) const {
        for (std::size_t at = 0; at < statement.operands.size(); ++at) {
            const auto& [from, literal] = statement.operands[at];
            if ((!from || is_constant_[*from]) &&
                statement.operation->operands[at]->bits_of(from ? evaluation_.values[*from][0]
                                                                : literal) >= least) {
                return true;
            }
        }
        return false;
    }

    Inputs match(const Pattern::Node& node, std::size_t at) {
        const Statement& statement = program_.statements[at];
        Inputs found;
        if (!names(node, *statement.operation) ||
            (node.least_literal && !has_literal(statement, *node.least_literal))) {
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
    // By statement: the compiler can work it out.
    std::vector<bool> is_constant_;
    std::map<std::pair<const Pattern::Node*, std::size_t>, Inputs> matches_;
};

class PatternWriter {
public:
    PatternWriter(const Program& program, const Evaluation& evaluation, const Inputs& wrong)
        : program_(program), evaluation_(evaluation), wrong_(wrong),
          is_written_(program.statements.size()) {}

    // One that all the wrong inputs give that statement, and not all others.
    std::optional<Mark> shared_mark(std::size_t at) const {
        for (const Mark mark : {Mark::least, Mark::nan, Mark::wraps}) {
            const Inputs& marked = evaluation_.marks[at].at(static_cast<std::size_t>(mark));
            if (program_.statements[at].operation->result != &kPred && (wrong_ & ~marked).none() &&
                !marked.all()) {
                return mark;
            }
        }
        return std::nullopt;
    }

    std::string name_at(std::size_t at) const {
        const Operation& operation = *program_.statements[at].operation;
        const std::string type = type_in_pattern(operation);
        const std::optional<Mark> mark = shared_mark(at);
        return formatted("{}{}{}{}", operation.stem(), type.empty() ? "" : ".", type,
                         mark ? formatted("[{}]", name_of(*mark)) : "");
    }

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
        std::string text = name_at(at);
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
            const Pattern::Node alone{{stem}, node.types};
            if (std::ranges::none_of(all_operations(),
                                     [&](const Operation& one) { return names(alone, one); })) {
                throw ValueError(formatted("in the pattern: '{}' fits no operation{}", stem,
                                           node.types.empty() ? "" : " of its types"));
            }
        }
        check_names({node.operands});
    }
}

bool could_meet(const Pattern& pattern, const Program& program) {
    return std::ranges::all_of(pattern.parts, [&](const Pattern::Node& node) {
        return std::ranges::any_of(
                   program.statements,
                   [&](const Statement& one) { return names(node, *one.operation); }) &&
               could_meet({node.operands}, program);
    });
}

Inputs inputs_meeting(const std::vector<Pattern>& patterns, const Program& program,
                      const Evaluation& evaluation, std::size_t output) {
    Matcher matcher(program, evaluation);
    std::vector<std::size_t> statements = matcher.leading_to(output);
    statements.push_back(output);
    std::vector<std::size_t> all(program.statements.size());
    std::iota(all.begin(), all.end(), 0);
    Inputs any;
    for (const Pattern& pattern : patterns) {
        if (!could_meet(pattern, program)) {
            continue;
        }
        Inputs everywhere = ~Inputs();
        Inputs here;
        for (const Pattern::Node& part : pattern.parts) {
            everywhere &= matcher.among(part, all);
            here |= matcher.among(part, statements);
        }
        any |= everywhere & here;
    }
    // A wrong value may have been passed to any other thread of its launch.
    const bool is_shared = std::ranges::any_of(statements, [&](std::size_t at) {
        return program.statements[at].form() == Form::collective;
    });
    for (u64 launch = 0; launch < kLaunches && is_shared; ++launch) {
        any |= (any & inputs_of_launch(launch)).any() ? inputs_of_launch(launch) : Inputs();
    }
    return any;
}

std::string pattern_of(const Program& program, const Evaluation& evaluation, const Inputs& wrong) {
    PatternWriter writer(program, evaluation, wrong);
    // Such a value is so rare that it is the cause, whatever reads it.
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        const std::optional<Mark> mark = writer.shared_mark(at);
        if (program.statements[at].form() == Form::pure &&
            (mark == Mark::least || mark == Mark::nan)) {
            return writer.name_at(at);
        }
    }
    std::vector<std::string> parts;
    for (std::size_t at = program.statements.size(); at-- != 0;) {
        if (std::string part = writer.text_at(at); !part.empty()) {
            parts.push_back(std::move(part));
        }
    }
    return parts.empty() ? program.statements.back().operation->name : joined(parts, " & ");
}

} // namespace culimit::compiler
