#include "model/compiler/program.h"

namespace culimit::compiler {
namespace {

// Follows the blocks of a program from one statement to the next.
class Scopes {
public:
    explicit Scopes(const Program& program) : program_(program) {}

    bool is_at_top() const { return open_.empty(); }

    // Empty where the statement may come next.
    std::string objection(const Statement& next) const {
        const Operation& operation = *next.operation;
        if (operation.is_partial || operation.spelling(program_.language).empty()) {
            return formatted("a program in {} cannot have {}", name_of(program_.language),
                             operation.name);
        }
        if (next.operands.size() != operation.operands.size() &&
            !(operation.is_given() && next.operands.empty())) {
            return formatted("{} takes {}", operation.name,
                             counted(operation.operands.size(), "operand"));
        }
        for (std::size_t at = 0; at < next.operands.size(); ++at) {
            if (std::string wrong = objection_to_operand(next, at); !wrong.empty()) {
                return formatted("operand {} of {} {}", at + 1, operation.name, wrong);
            }
        }
        const auto loops = static_cast<std::size_t>(std::ranges::count_if(
            open_, [&](std::size_t at) { return program_.statements[at].form() == Form::loop; }));
        const Form form = operation.form;
        return form == Form::end && open_.empty()      ? "no block is open"
               : form == Form::loop_exit && loops == 0 ? "it is outside any loop"
               : form == Form::loop && loops == kMostNestedLoops
                   ? formatted("at most {} loops can lie in each other", kMostNestedLoops)
               : (form == Form::collective || form == Form::output) && !open_.empty()
                   ? "every thread must reach it, so it cannot be in a block"
                   : "";
    }

    void pass() {
        const std::size_t at = is_visible_.size();
        const Operation& operation = *program_.statements[at].operation;
        is_visible_.push_back(operation.has_value());
        if (operation.opens_block()) {
            open_.push_back(at);
        } else if (operation.form == Form::end) {
            std::fill(is_visible_.begin() + static_cast<i64>(open_.back()), is_visible_.end(),
                      false);
            open_.pop_back();
        }
    }

private:
    std::string objection_to_operand(const Statement& next, std::size_t at) const {
        const std::optional<std::size_t> from = next.operands[at].from;
        const bool is_assigned = next.form() == Form::assignment && at == 0;
        if (from && (*from >= is_visible_.size() || !is_visible_[*from])) {
            return "has no value here";
        }
        if (is_assigned && (!from || program_.statements[*from].form() != Form::variable)) {
            return "must be a variable";
        }
        if (from && next.operation->is_given()) {
            return "must be a number";
        }
        const Type& wanted = *next.operation->operands[at];
        const Type& given = from ? *program_.statements[*from].operation->result : wanted;
        return wanted.accepts(given) ? "" : formatted("is {}, not {}", given.name, wanted.name);
    }

    const Program& program_;
    std::vector<bool> is_visible_;
    std::vector<std::size_t> open_;
};

// Whether it must stay once those that are wanted do.
bool has_wanted_effect(const Program& program, const std::vector<bool>& wanted, std::size_t at,
                       const std::vector<std::optional<std::size_t>>& blocks) {
    const Statement& statement = program.statements[at];
    std::optional<std::size_t> block = blocks[at];
    switch (statement.form()) {
    case Form::assignment:
        return wanted[statement.operands[0].from.value()];
    case Form::loop_exit:
        while (program.statements[block.value()].form() != Form::loop) {
            block = blocks[*block];
        }
        [[fallthrough]];
    case Form::end:
        return wanted[block.value()];
    case Form::store:
        for (std::size_t other = 0; other < wanted.size(); ++other) {
            const Operation& reader = *program.statements[other].operation;
            if (wanted[other] && reader.has_value() && reader.space == statement.operation->space) {
                return true;
            }
        }
        return false;
    default:
        return false;
    }
}

} // namespace

u64 Program::operations() const {
    return static_cast<u64>(std::ranges::count_if(statements, [](const Statement& one) {
        return !one.operation->is_given() && one.form() != Form::output && one.form() != Form::end;
    }));
}

int Program::architecture() const {
    int oldest = 0;
    for (const Statement& statement : statements) {
        oldest = std::max(oldest, statement.operation->architecture);
    }
    return oldest;
}

bool Program::uses(Space space) const {
    return std::ranges::any_of(statements,
                               [&](const Statement& one) { return one.operation->space == space; });
}

std::vector<std::optional<std::size_t>> Program::blocks() const {
    std::vector<std::optional<std::size_t>> all;
    std::optional<std::size_t> open;
    for (const Statement& statement : statements) {
        all.push_back(open);
        open = statement.operation->opens_block() ? all.size() - 1
               : statement.form() == Form::end    ? all[open.value()]
                                                  : open;
    }
    return all;
}

std::optional<Flaw> first_flaw(const Program& program) {
    Scopes scopes(program);
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        if (std::string cause = scopes.objection(program.statements[at]); !cause.empty()) {
            return Flaw{at, std::move(cause)};
        }
        scopes.pass();
    }
    if (!scopes.is_at_top()) {
        return Flaw{std::nullopt, "a block has no 'end'"};
    }
    if (std::ranges::count(program.statements, Form::output, &Statement::form) == 0) {
        return Flaw{std::nullopt, "it has no output, so nothing would be checked"};
    }
    return std::nullopt;
}

std::vector<bool> needed_by(const Program& program, std::vector<bool> wanted) {
    const std::vector<std::optional<std::size_t>> blocks = program.blocks();
    for (std::vector<bool> before; before != wanted;) {
        before = wanted;
        for (std::size_t at = wanted.size(); at-- != 0;) {
            wanted[at] = wanted[at] || has_wanted_effect(program, wanted, at, blocks);
            if (!wanted[at]) {
                continue;
            }
            wanted[blocks[at].value_or(at)] = true;
            for (const Operand& operand : program.statements[at].operands) {
                wanted[operand.from.value_or(at)] = true;
            }
        }
    }
    return wanted;
}

Program rearranged(const Program& program, const std::vector<std::size_t>& order) {
    std::vector<std::size_t> places(program.statements.size(), kMostStatements);
    for (std::size_t at = 0; at < order.size(); ++at) {
        places[order[at]] = at;
    }
    Program made{program.language};
    for (const std::size_t from : order) {
        for (Operand& operand : made.statements.emplace_back(program.statements[from]).operands) {
            operand.from = operand.from ? std::optional(places[*operand.from]) : std::nullopt;
        }
    }
    return made;
}

Program pruned(const Program& program) {
    std::vector<bool> wanted;
    wanted.reserve(program.statements.size());
    for (const Statement& statement : program.statements) {
        wanted.push_back(statement.form() == Form::output);
    }
    wanted = needed_by(program, std::move(wanted));
    std::vector<std::size_t> order;
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        order.insert(order.end(), wanted[at] ? 1 : 0, at);
    }
    return rearranged(program, order);
}

} // namespace culimit::compiler
