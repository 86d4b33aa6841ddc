#include "model/compiler/evaluation.h"

#include "model/compiler/inputs.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace culimit::compiler {
namespace {

i128 result_of_packed(const Operation& operation, Arguments x) {
    const Type& element = *operation.element;
    const std::array<i128, kMostOperands> whole = x.values;
    x.type = &element;
    u128 result = 0;
    for (int shift = 0; shift < operation.result->bits; shift += element.bits) {
        for (std::size_t at = 0; at < operation.operands.size(); ++at) {
            x.values[at] = element.wrap(whole[at] >> shift);
        }
        result |= element.bits_of(operation.meaning(x)) << shift;
    }
    return static_cast<i128>(result);
}

// Runs all the threads of a launch in step, a statement at a time.
class Interpreter {
public:
    Interpreter(const Program& program, Evaluation& made)
        : program_(program), made_(made), columns_(program.statements.size()),
          ends_(program.statements.size()) {
        const std::vector<std::optional<std::size_t>> blocks = program.blocks();
        for (std::size_t at = 0; at < blocks.size(); ++at) {
            ends_[blocks[at].value_or(at)] = at;
        }
    }

    void run_launch(u64 launch) {
        first_input_ = launch * kThreads;
        spaces_ = {};
        if (program_.uses(Space::global)) {
            auto& global = spaces_[static_cast<std::size_t>(Space::global)];
            for (u64 at = 0; at < global.size(); ++at) {
                global[at] = global_byte(at);
            }
            std::memcpy(&made_.memory[launch * made_.layout.words + made_.layout.rows * kThreads],
                        global.data(), global.size());
        }
        Threads all(kThreads);
        std::iota(all.begin(), all.end(), 0);
        run(0, columns_.size(), all);
        for (std::size_t at = 0; at < made_.values.size(); ++at) {
            made_.values[at].insert(made_.values[at].end(), columns_[at].begin(),
                                    columns_[at].end());
        }
    }

private:
    using Threads = std::vector<u64>;
    using Column = std::array<i128, kThreads>;

    // A thread that breaks out of its loop leaves `active`.
    void run(std::size_t at, std::size_t end, Threads& active) {
        for (; at < end && !active.empty(); ++at) {
            const Statement& statement = program_.statements[at];
            const auto holds = [&](u64 thread) { return operand(statement, 0, thread) != 0; };
            if (statement.operation->is_given()) {
                give(at, active);
            } else if (statement.form() == Form::loop_exit) {
                std::erase_if(active, holds);
            } else if (statement.form() == Form::branch) {
                Threads inside;
                std::ranges::copy_if(active, std::back_inserter(inside), holds);
                std::erase_if(active, holds);
                run(at + 1, ends_[at], inside);
                active.insert(active.end(), inside.begin(), inside.end());
                at = ends_[at];
            } else if (statement.form() == Form::loop) {
                run_loop(at, active);
                at = ends_[at];
            } else {
                compute(at, active);
            }
        }
    }

    void run_loop(std::size_t at, Threads running) {
        const Statement& statement = program_.statements[at];
        std::vector<Arguments> starts(kThreads);
        for (const u64 thread : running) {
            for (std::size_t position = 0; position < statement.operands.size(); ++position) {
                starts[thread].values.at(position) = operand(statement, position, thread);
            }
        }
        for (i128 turn = 0; !running.empty(); ++turn) {
            std::erase_if(running, [&](u64 thread) {
                return turn >= (starts[thread].values[0] & kMostTurns);
            });
            for (const u64 thread : running) {
                starts[thread].turn = turn;
                keep(at, thread, statement.operation->meaning(starts[thread]));
            }
            run(at + 1, ends_[at], running);
        }
    }

    void give(std::size_t at, const Threads& active) {
        const Statement& statement = program_.statements[at];
        const Layout& layout = made_.layout;
        const bool is_parameter = statement.form() == Form::parameter;
        const u64 column = layout.places[at] + (is_parameter ? kMostStatements : 0);
        for (const u64 thread : active) {
            const u64 input = first_input_ + thread;
            keep(at, thread,
                 is_parameter && thread != active.front() ? columns_[at][active.front()]
                                                          : given_value(statement, column, input));
            (is_parameter ? made_.parameters[input / kThreads * layout.parameters + layout.places[at]]
                          : made_.memory[layout.word_of(at, input)]) =
                static_cast<u64>(columns_[at][thread]);
        }
    }

    void compute(std::size_t at, const Threads& active) {
        const Statement& statement = program_.statements[at];
        const Operation& operation = *statement.operation;
        Arguments x{.type = operation.type,
                    .memory = spaces_.at(static_cast<std::size_t>(operation.space)).data()};
        Column firsts;
        if (operation.form == Form::collective) {
            for (const u64 thread : active) {
                firsts[thread] = operand(statement, 0, thread);
            }
            x.firsts = firsts.data();
        }
        const std::size_t count = statement.operands.size();
        const std::size_t to = operation.form == Form::assignment ? *statement.operands[0].from : at;
        std::fesetround(operation.rounding);
        for (const u64 thread : active) {
            x.thread = thread;
            for (std::size_t position = 0; position < count; ++position) {
                x.values[position] = operand(statement, position, thread);
            }
            const i128 exact =
                operation.element != nullptr ? result_of_packed(operation, x) : operation.meaning(x);
            if (operation.form == Form::output) {
                made_.memory[made_.layout.word_of(at, first_input_ + thread)] =
                    ~static_cast<u64>(exact);
            } else if (operation.form != Form::store) {
                keep(to, thread, exact);
            }
        }
        std::fesetround(FE_TONEAREST);
    }

    i128 operand(const Statement& statement, std::size_t position, u64 thread) const {
        const auto& [from, literal] = statement.operands[position];
        const Type* const wanted = statement.operation->operands[position];
        return !from ? literal
               : program_.statements[*from].operation->result == wanted
                   ? columns_[*from][thread]
                   : wanted->wrap(columns_[*from][thread]);
    }

    void keep(std::size_t at, u64 thread, i128 exact) {
        const Type& type = *program_.statements[at].operation->result;
        const i128 value = columns_[at][thread] = type.wrap(exact);
        if (made_.marks.empty()) {
            return;
        }
        const u128 sign = u128{1} << (type.bits - 1);
        const bool is_single_real = type.is_real() && type.element == nullptr;
        const std::array holds{value != exact, type.bits_of(value) == sign,
                               is_single_real && std::isnan(widened(value, type)), value == 0,
                               (type.bits_of(value) & sign) != 0};
        for (std::size_t mark = 0; mark < holds.size(); ++mark) {
            if (holds.at(mark)) {
                made_.marks[at].at(mark).set(first_input_ + thread);
            }
        }
    }

    const Program& program_;
    Evaluation& made_;
    std::vector<Column> columns_;
    // Of each statement that opens a block.
    std::vector<std::size_t> ends_;
    std::array<std::array<u8, kThreads * kOwnBytes>, 4> spaces_{};
    u64 first_input_ = 0;
};

} // namespace

Layout::Layout(const Program& program) {
    for (const Statement& statement : program.statements) {
        const Form form = statement.form();
        places.push_back(form == Form::parameter                       ? parameters++
                         : form == Form::input || form == Form::output ? rows++
                                                                       : 0);
    }
    words = (rows + (program.uses(Space::global) ? kOwnBytes / sizeof(u64) : 0)) * kThreads;
}

Evaluation::Evaluation(const Program& program, bool traces)
    : layout(program), memory(kLaunches * layout.words), parameters(kLaunches * layout.parameters),
      values(traces ? program.statements.size() : 0), marks(values.size()) {
    for (const Statement& statement : program.statements) {
        output_types_.push_back(statement.operation->type);
    }
    Interpreter interpreter(program, *this);
    for (u64 launch = 0; launch < kLaunches; ++launch) {
        interpreter.run_launch(launch);
    }
}

i128 Evaluation::answer(std::size_t output, u64 input) const {
    return output_types_[output]->wrap(~memory[layout.word_of(output, input)]);
}

i128 Evaluation::result(std::size_t output, u64 input, std::span<const u64> after) const {
    const Type* const type = output_types_[output];
    return (type == &kPred ? kU8 : *type).wrap(after[layout.word_of(output, input)]);
}

Inputs Evaluation::wrong_in(std::size_t output, std::span<const u64> after) const {
    const Type& type = *output_types_[output];
    Inputs wrong;
    for (u64 input = 0; input < kInputs; ++input) {
        const i128 right = answer(output, input);
        const i128 found = result(output, input, after);
        wrong[input] = found != right && with_plain_nans(found, type) != with_plain_nans(right, type);
    }
    return wrong;
}

} // namespace culimit::compiler
