#include "model/compiler/smaller_forms.h"

#include <bit>
#include <map>
#include <numeric>

namespace culimit::compiler {
namespace {

// Where two programs differ in little else, these operations are preferred, the first most.
constexpr auto kPlainStems = std::to_array<std::string_view>(
    {"neg", "not",  "add",     "sub",     "abs",      "max",     "min", "mul",
     "and", "or",   "xor",     "shl",     "shr",      "lt",      "eq",  "select",
     "set", "loop", "widen32", "widen64", "narrow16", "narrow32"});

// An input counts least, so that a literal or a parameter stays only where it is needed.
u64 size_of_program(const Program& program) {
    u64 weight = 0;
    for (const auto& [operation, operands] : program.statements) {
        const Form form = operation->form;
        weight += form == Form::input       ? 20
                  : form == Form::parameter ? 60
                  : form == Form::thread
                      ? 80
                      : 200 + static_cast<u64>(std::ranges::find(kPlainStems, operation->stem()) -
                                               kPlainStems.begin());
        weight += operation->is_given()
                      ? 0
                      : 30 * static_cast<u64>(std::ranges::count_if(
                                 operands, [](const Operand& one) { return !one.from; }));
    }
    return weight;
}

Program without(const Program& program, const std::vector<std::size_t>& dropped) {
    std::vector<std::size_t> order(program.statements.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t at) { return contains(dropped, at); });
    return rearranged(program, order);
}

std::vector<std::size_t> outputs_but(const Program& program, std::size_t kept) {
    std::vector<std::size_t> others;
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        if (program.statements[at].form() == Form::output && at != kept) {
            others.push_back(at);
        }
    }
    return others;
}

class Steps {
public:
    Steps(const Program& program, const Evaluation& evaluation, u64 input)
        : program_(program), evaluation_(evaluation), input_(input), blocks_(program.blocks()),
          weight_(size_of_program(program)) {}

    std::vector<Program> all() && {
        for (std::size_t at = 0; at < program_.statements.size(); ++at) {
            const Operation& operation = *program_.statements[at].operation;
            if (operation.has_value()) {
                end_at(at);
                replace_value(at);
            }
            if (operation.opens_block()) {
                dissolve_block(at);
            } else if (!operation.has_value() && operation.form != Form::end) {
                keep(without(program_, {at}));
            }
            if (!operation.is_given() && operation.form != Form::output) {
                replace_operands(at);
                replace_operation(at);
            }
        }
        std::vector<Program> sorted;
        sorted.reserve(forms_.size());
        for (auto& [size, form] : forms_) {
            sorted.push_back(std::move(form));
        }
        return sorted;
    }

private:
    // A statement that was added at the end to be used earlier is an input, and moves to the start.
    void keep(Program form) {
        std::vector<std::size_t> order(form.statements.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_partition(order.begin(), order.end(), [&](std::size_t at) {
            return form.statements[at].operation->is_given();
        });
        form = rearranged(form, order);
        if (first_flaw(form)) {
            return;
        }
        form = pruned(form);
        if (const u64 size = size_of_program(form); size < weight_) {
            forms_.emplace(size, std::move(form));
        }
    }

    // Adds one to the program. None for a type that no input has.
    static std::optional<Operand> new_input(Program& form, const Type& type, i128 value,
                                            std::string_view stem = "input") {
        const Operation* const input = find_operation(stem, type);
        if (input == nullptr) {
            return std::nullopt;
        }
        form.statements.push_back({input, {{.literal = input->result->wrap(value)}}});
        return Operand{form.statements.size() - 1};
    }

    static Program using_instead(Program form, std::size_t value, const Operand& other) {
        for (auto& [operation, operands] : form.statements) {
            for (std::size_t at = 0; at < operands.size(); ++at) {
                if (operands[at].from == value) {
                    operands[at] = {other.from, operation->operands[at]->wrap(other.literal)};
                }
            }
        }
        return form;
    }

    const Type& type_at(std::size_t at) const { return *program_.statements[at].operation->result; }
    i128 value_at(std::size_t at) const { return evaluation_.values[at][input_]; }

    // That value becomes the only output.
    void end_at(std::size_t value) {
        if (const Operation* const output = find_operation("output", type_at(value))) {
            Program form = program_;
            form.statements.push_back({output, {{value}}});
            keep(without(form, outputs_but(form, program_.statements.size())));
        }
    }

    void replace_value(std::size_t at) {
        for (const std::string_view stem : {"input", "parameter"}) {
            Program form = program_;
            if (const std::optional<Operand> input =
                    new_input(form, type_at(at), value_at(at), stem)) {
                keep(using_instead(std::move(form), at, *input));
            }
        }
        keep(using_instead(program_, at, {.literal = value_at(at)}));
        for (const Operand& operand : program_.statements[at].operands) {
            if (!operand.from) {
                continue;
            }
            keep(using_instead(program_, at, operand));
            // As past a conversion and its reverse.
            for (const Operand& earlier : program_.statements[*operand.from].operands) {
                if (earlier.from && !type_at(at).accepts(type_at(*operand.from))) {
                    keep(using_instead(program_, at, earlier));
                }
            }
        }
        for (const Statement& other : program_.statements) {
            if (other.form() == Form::assignment && other.operands[0].from == at) {
                drop_variable(at, other.operands[1]);
            }
        }
    }

    // Its readers get the value that it starts with, or after that statement the one it is set to.
    void drop_variable(std::size_t variable, const Operand& set_to) {
        Program form = program_;
        std::vector<std::size_t> dropped;
        Operand held = program_.statements[variable].operands[0];
        for (std::size_t at = variable + 1; at < form.statements.size(); ++at) {
            Statement& statement = form.statements[at];
            if (statement.form() == Form::assignment && statement.operands[0].from == variable) {
                dropped.push_back(at);
                held = statement.operands[1] == set_to ? set_to : held;
            }
            for (std::size_t place = 0; place < statement.operands.size(); ++place) {
                if (Operand& operand = statement.operands[place]; operand.from == variable) {
                    operand = {held.from, statement.operation->operands[place]->wrap(held.literal)};
                }
            }
        }
        keep(without(form, dropped));
    }

    // What it holds is done once.
    void dissolve_block(std::size_t opening) {
        std::vector<std::size_t> dropped{opening};
        for (std::size_t at = opening; at < blocks_.size(); ++at) {
            const Form form = program_.statements[at].form();
            if (blocks_[at] == opening && (form == Form::end || form == Form::loop_exit)) {
                dropped.push_back(at);
            }
        }
        Program form = program_;
        const std::optional<Operand> counter = new_input(form, type_at(opening), value_at(opening));
        keep(
            without(using_instead(std::move(form), opening, counter.value_or(Operand{})), dropped));
    }

    void replace_operands(std::size_t at) {
        const auto& [operation, operands] = program_.statements[at];
        for (std::size_t place = 0; place < operands.size(); ++place) {
            const auto& [from, literal] = operands[place];
            Program form = program_;
            if (const std::optional<Operand> input = new_input(form, *operation->operands[place],
                                                               from ? value_at(*from) : literal)) {
                form.statements[at].operands[place] = *input;
                keep(std::move(form));
            }
        }
    }

    // With a plainer one, of some of its operands. Only a short program is worth so many tries.
    void replace_operation(std::size_t at) {
        constexpr u64 kShort = 8;
        const auto& [operation, operands] = program_.statements[at];
        if (program_.operations() > kShort) {
            return;
        }
        std::vector<const Type*> types{operation->type, operation->result};
        add_missing(types, operation->operands);
        for (const std::string_view stem : kPlainStems) {
            std::vector<const Operation*> tried;
            for (const Type* const type : types) {
                const Operation* const plain = find_operation(stem, *type);
                if (plain != nullptr && !contains(tried, plain) && plain->form == operation->form &&
                    plain->result->accepts(*operation->result)) {
                    tried.push_back(plain);
                    call_instead(at, *plain);
                }
            }
        }
    }

    void call_instead(std::size_t at, const Operation& plain) {
        const std::vector<Operand>& operands = program_.statements[at].operands;
        for (std::size_t first = 0; first + plain.operands.size() <= operands.size(); ++first) {
            Program form = program_;
            Statement& made = form.statements[at] = {&plain};
            for (const Type* const type : plain.operands) {
                const Operand& operand = operands[first + made.operands.size()];
                made.operands.push_back({operand.from, type->wrap(operand.literal)});
            }
            keep(std::move(form));
        }
    }

    const Program& program_;
    const Evaluation& evaluation_;
    u64 input_;
    std::vector<std::optional<std::size_t>> blocks_;
    u64 weight_;
    std::multimap<u64, Program> forms_;
};

} // namespace

Program pinned(Program program, const Evaluation& evaluation, u64 input) {
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        if (Statement& statement = program.statements[at]; statement.operation->is_given()) {
            statement.operands = {{.literal = evaluation.values[at][input]}};
        }
    }
    return program;
}

Program only_output(const Program& program, std::size_t output) {
    return pruned(without(program, outputs_but(program, output)));
}

u64 plainest_input(const Program& program, const Evaluation& evaluation, const Inputs& among) {
    std::pair best(~u64{0}, kInputs);
    for (u64 input = 0; input < kInputs; ++input) {
        u64 bits = 0;
        for (std::size_t at = 0; among[input] && at < program.statements.size(); ++at) {
            if (const Operation& given = *program.statements[at].operation; given.is_given()) {
                const i128 value = Type{"", "", given.result->bits, Kind::signed_integer}.wrap(
                    evaluation.values[at][input]);
                bits += std::bit_width(static_cast<u64>(value < 0 ? -2 * value - 1 : value)) +
                        (value < 0 ? 1 : 0);
            }
        }
        best = among[input] ? std::min(best, {bits, input}) : best;
    }
    return best.second;
}

std::vector<Program> smaller_forms(const Program& program, const Evaluation& evaluation,
                                   u64 input) {
    return Steps(program, evaluation, input).all();
}

} // namespace culimit::compiler
