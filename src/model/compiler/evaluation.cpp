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

    // A thread that breaks out of its loop leaves `active`.
    void run(std::size_t at, std::size_t end, Threads& active) {
        for (; at < end && !active.empty(); ++at) {
            const Statement& statement = program_.statements[at];
            const auto holds = [&](u64 thread) {
                const auto& [from, literal] = statement.operands[0];
                return (from ? columns_[*from][thread] : literal) != 0;
            };
            if (statement.operation->is_given()) {
                give(at);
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
        const Column counts = operand_column(statement, 0);
        const Column starts = operand_column(statement, 1);
        for (i128 turn = 0; !running.empty(); ++turn) {
            std::erase_if(running,
                          [&](u64 thread) { return turn >= (counts[thread] & kMostTurns); });
            for (const u64 thread : running) {
                const i128 exact = statement.operation->meaning(
                    {.values = {counts[thread], starts[thread]}, .turn = turn});
                columns_[at][thread] = statement.operation->result->wrap(exact);
                if (!made_.marks.empty()) {
                    mark(at, thread, exact);
                }
            }
            run(at + 1, ends_[at], running);
        }
    }

    void give(std::size_t at) {
        const Statement& statement = program_.statements[at];
        const Layout& layout = made_.layout;
        const u64 launch = first_input_ / kThreads;
        const Column& values = columns_[at] = given_values(statement, layout.places[at], launch);
        if (statement.form() == Form::parameter) {
            made_.parameters[launch * layout.parameters.size() + layout.places[at]] =
                static_cast<u64>(values.front());
        } else {
            std::ranges::transform(values, &made_.memory[layout.word_of(at, first_input_)],
                                   [](i128 value) { return static_cast<u64>(value); });
        }
        for (u64 thread = 0; thread < kThreads && !made_.marks.empty(); ++thread) {
            mark(at, thread, values[thread]);
        }
    }

    // In every thread, as the operation reads it.
    const Column& operand_column(const Statement& statement, std::size_t position) {
        Column& spare = spare_columns_.at(position);
        if (position >= statement.operands.size()) {
            return spare;
        }
        const auto& [from, literal] = statement.operands[position];
        const Type wanted = *statement.operation->operands[position];
        if (!from) {
            spare.fill(literal);
        } else if (program_.statements[*from].operation->result->kind != wanted.kind) {
            std::ranges::transform(columns_[*from], spare.begin(),
                                   [&](i128 value) { return wanted.wrap(value); });
        } else {
            return columns_[*from];
        }
        return spare;
    }

    void compute(std::size_t at, const Threads& active) {
        const Statement& statement = program_.statements[at];
        const Operation& operation = *statement.operation;
        const Column& a = operand_column(statement, 0);
        if (operation.form == Form::output) {
            std::ranges::transform(a, &made_.memory[made_.layout.word_of(at, first_input_)],
                                   [](i128 value) { return ~static_cast<u64>(value); });
            return;
        }
        const Column& b = operand_column(statement, 1);
        const Column& c = operand_column(statement, 2);
        const Column& d = operand_column(statement, 3);
        Arguments x{.type = operation.type,
                    .firsts = a.data(),
                    .memory = spaces_.at(static_cast<std::size_t>(operation.space)).data()};
        const std::size_t to =
            operation.form == Form::assignment ? *statement.operands[0].from : at;
        const Type type = *program_.statements[to].operation->result;
        const bool traces = !made_.marks.empty() && type.kind != Kind::none;
        Column& results = columns_[to];
        std::fesetround(operation.rounding);
        for (const u64 thread : active) {
            x.thread = thread;
            x.values = {a[thread], b[thread], c[thread], d[thread]};
            const i128 exact = operation.element != nullptr ? result_of_packed(operation, x)
                                                            : operation.meaning(x);
            results[thread] = type.wrap(exact);
            if (traces) {
                mark(to, thread, exact);
            }
        }
        std::fesetround(FE_TONEAREST);
    }

    void mark(std::size_t at, u64 thread, i128 exact) {
        const Type& type = *program_.statements[at].operation->result;
        const i128 value = type.wrap(exact);
        const u128 sign = u128{1} << (type.bits - 1);
        const bool is_single_real = type.is_real() && type.element == nullptr;
        const std::array holds{value != exact, type.bits_of(value) == sign,
                               is_single_real && std::isnan(widened(value, type)), value == 0,
                               (type.bits_of(value) & sign) != 0};
        for (std::size_t kind = 0; kind < holds.size(); ++kind) {
            if (holds.at(kind)) {
                made_.marks[at].at(kind).set(first_input_ + thread);
            }
        }
    }

    const Program& program_;
    Evaluation& made_;
    std::vector<Column> columns_;
    std::array<Column, kMostOperands> spare_columns_{};
    // Of each statement that opens a block.
    std::vector<std::size_t> ends_;
    std::array<std::array<u8, kThreads * kOwnBytes>, 4> spaces_{};
    u64 first_input_ = 0;
};

} // namespace

Layout::Layout(const Program& program) {
    for (const Statement& statement : program.statements) {
        const Form form = statement.form();
        if (form == Form::parameter) {
            parameters.push_back(places.size());
        }
        places.push_back(form == Form::input || form == Form::output ? rows++ : 0);
    }
    const auto bits = [&](std::size_t at) {
        return program.statements[at].operation->result->bits;
    };
    std::ranges::stable_sort(parameters, std::greater(), bits);
    for (std::size_t position = 0; position < parameters.size(); ++position) {
        places[parameters[position]] = position;
    }
    fillers = !parameters.empty() && bits(parameters.back()) < 32 ? 3 : 0;
    words = (rows + (program.uses(Space::global) ? kOwnBytes / sizeof(u64) : 0)) * kThreads;
}

Evaluation::Evaluation(const Program& program, bool traces)
    : layout(program), memory(kLaunches * layout.words),
      parameters(kLaunches * layout.parameters.size()),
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
    const u64 stored = static_cast<u64>((&type == &kPred ? kU8 : type).bits_of(-1));
    Inputs wrong;
    for (u64 input = 0; input < kInputs; ++input) {
        if (const u64 word = layout.word_of(output, input);
            ((after[word] ^ ~memory[word]) & stored) != 0) {
            wrong[input] = with_plain_nans(result(output, input, after), type) !=
                           with_plain_nans(answer(output, input), type);
        }
    }
    return wrong;
}

} // namespace culimit::compiler
