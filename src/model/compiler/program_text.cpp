#include "model/compiler/program_text.h"

#include "model/compiler/words.h"

#include <charconv>

namespace culimit::compiler {
namespace {

bool is_number(std::string_view word) {
    return word.find_first_of("-0123456789") == 0;
}

i128 parse_literal(std::string_view word, const Type& type) {
    const bool is_negative = word.starts_with('-');
    std::string_view digits = word.substr(is_negative ? 1 : 0);
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(is_hex ? 2 : 0);
    const u128 base = is_hex ? 16 : 10;
    const u128 most = is_negative ? u128{1} << (type.bits - 1) : type.bits_of(-1);
    u128 size = 0;
    bool is_valid = !digits.empty() && (!type.is_real() || (is_hex && !is_negative));
    for (const char& letter : digits) {
        u8 digit = 0;
        is_valid = is_valid &&
                   std::from_chars(&letter, &letter + 1, digit, static_cast<int>(base)).ec ==
                       std::errc{} &&
                   digit <= most && size <= (most - digit) / base;
        size = size * base + digit;
    }
    if (!is_valid) {
        throw ValueError(formatted("'{}' is no {}{}", word, type.name,
                                   type.is_real() ? "; give its bits, such as 0x3f800000" : ""));
    }
    return type.wrap(static_cast<i128>(is_negative ? 0 - size : size));
}

// `names` has that of each statement so far.
Statement parse_statement(Words& words, std::vector<std::string_view>& names) {
    std::string_view name;
    std::string_view word = words.word("an operation");
    if (words.take('=')) {
        name = std::exchange(word, words.word("an operation"));
        if (is_number(name) || contains(names, name)) {
            throw ValueError(formatted("'{}' is {}", name, is_number(name) ? "no name" : "taken"));
        }
    }
    Statement made{find_operation(lowered(word))};
    if (made.operation == nullptr) {
        throw ValueError(
            formatted("unknown operation '{}'; 'culimit list operations' has them all", word));
    }
    const std::vector<const Type*>& types = made.operation->operands;
    if (words.take('(') && !words.take(')')) {
        do {
            const std::string_view operand = words.word("an operand");
            const auto named = std::ranges::find(names, operand);
            if (made.operands.size() == types.size()) {
                throw ValueError(formatted("{} takes {}", word, counted(types.size(), "operand")));
            }
            if (!is_number(operand) && named == names.end()) {
                throw ValueError(formatted("no earlier statement is named '{}'", operand));
            }
            made.operands.push_back(
                is_number(operand)
                    ? Operand{.literal = parse_literal(operand, *types[made.operands.size()])}
                    : Operand{static_cast<std::size_t>(named - names.begin())});
        } while (words.take(','));
        words.require(')');
    }
    if (!words.is_at_end()) {
        words.require(';');
    }
    names.push_back(name);
    return made;
}

} // namespace

std::string text_of(const Program& program) {
    std::vector<std::string> lines;
    lines.reserve(program.statements.size());
    for (const auto& [operation, operands] : program.statements) {
        std::vector<std::string> words;
        words.reserve(operands.size());
        for (const auto& [from, literal] : operands) {
            words.push_back(from ? formatted("v{}", *from)
                                 : literal_text(literal, *operation->operands[words.size()]));
        }
        lines.push_back((operation->has_value() ? formatted("v{} = ", lines.size()) : "") +
                        operation->name + (words.empty() ? "" : '(' + joined(words, ", ") + ')'));
    }
    return joined(lines, "; ");
}

Program parse_program(std::string_view text, Language language) {
    const auto fail = [](const Flaw& flaw) {
        throw ValueError(formatted(
            "in {}the program: {}",
            flaw.statement ? formatted("statement {} of ", *flaw.statement + 1) : "", flaw.cause));
    };
    Program program{language};
    std::vector<std::string_view> names;
    for (Words words(text); !words.is_at_end();) {
        if (names.size() == kMostStatements) {
            fail({std::nullopt, formatted("the limit is {} statements", kMostStatements)});
        }
        try {
            program.statements.push_back(parse_statement(words, names));
        } catch (const ValueError& error) {
            fail({names.size(), error.what()});
        }
    }
    if (const std::optional<Flaw> flaw = first_flaw(program)) {
        fail(*flaw);
    }
    return program;
}

} // namespace culimit::compiler
