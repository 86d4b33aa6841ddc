#include "model/compiler/generator.h"

#include "model/compiler/builder.h"
#include "model/compiler/inputs.h"
#include "model/compiler/style.h"

namespace culimit::compiler {
namespace {

// A compilation costs most for each kernel, and a long chain forgets a wrong value.
constexpr u64 kOperationsOfProgram = 64;

class Generator {
public:
    Generator(Language language, const Families& families, Dice& dice)
        : dice_(dice), style_(families, dice), made_(language) {}

    Program generate() && {
        constexpr int kMostTries = 400;
        for (int tries = 0; tries < kMostTries && made_.program.operations() < kOperationsOfProgram;
             ++tries) {
            add_any();
        }
        for (const std::size_t value : std::vector(made_.unused)) {
            made_.output(value);
        }
        return pruned(made_.program);
    }

private:
    void add_any() {
        if (made_.open.size() < kMostNestedLoops &&
            dice_.chance(style_.blocks / (1 + made_.open.size()))) {
            add_block();
        } else if (!style_.chosen.empty()) {
            const Operation& operation = *dice_.one_of(style_.of(dice_.one_of(style_.chosen)));
            if (operation.form != Form::collective || made_.open.empty()) {
                add_run_of(operation);
            }
        }
    }

    // Compilers regroup and fuse an operation that is applied again to its own result.
    void add_run_of(const Operation& operation) {
        std::size_t value = add(operation);
        while (operation.operands.size() > 1 && operation.operands[0]->accepts(*operation.result) &&
               dice_.chance(22)) {
            value = add(operation, {{value}});
        }
        if (dice_.chance(style_.tests)) {
            add_test_of(value);
        }
    }

    // Null where the style has none.
    const Operation* control(Form form, const Type* type = nullptr) {
        Operations such;
        std::ranges::copy_if(style_.of("control"), std::back_inserter(such), [&](const auto* one) {
            return one->form == form && (type == nullptr || one->type == type);
        });
        return such.empty() ? nullptr : dice_.one_of(such);
    }

    void add_block() {
        const Operation* const opening = control(dice_.chance(60) ? Form::loop : Form::branch);
        std::vector<std::size_t> variables;
        for (u64 left = 1 + dice_.below(2); left != 0; --left) {
            if (const Operation* const variable = control(Form::variable)) {
                variables.push_back(add(*variable));
            }
        }
        if (opening == nullptr || variables.empty()) {
            return;
        }
        add(*opening);
        for (const std::size_t variable : variables) {
            // So that what follows is likely to start from it.
            made_.unused.push_back(variable);
            for (u64 left = 1 + dice_.below(3); left != 0; --left) {
                add_any();
            }
            if (const Operation* const set = control(Form::assignment, &made_.type_of(variable))) {
                std::erase(made_.unused, variable);
                add(*set, {{variable}});
            }
            if (const Operation* const exit = control(Form::loop_exit);
                exit != nullptr && opening->form == Form::loop && dice_.chance(35)) {
                add(*exit);
            }
        }
        made_.add(operation_named("end"));
        add_missing(made_.unused, variables);
    }

    std::size_t add(const Operation& operation, std::vector<Operand> operands = {}) {
        const std::size_t count = operation.operands.size();
        while (operands.size() < count) {
            const Type& type = *operation.operands[operands.size()];
            const bool is_first = operands.empty();
            const u64 literals = &type == &kPred                  ? 0
                                 : operation.family == "constant" ? 100
                                 : operation.form == Form::loop   ? 50
                                 : !is_first                      ? style_.literals * 3 / 2
                                 : count > 1 || operation.form != Form::pure ? style_.literals / 2
                                                                             : 0;
            operands.push_back(dice_.chance(literals) ? literal_of(type)
                                                      : value_of(type, operands));
        }
        return made_.add(operation, std::move(operands));
    }

    // Rewrites look for zeros and for constants that are equal, so a program has a few of each.
    Operand literal_of(const Type& type) {
        return dice_.chance(style_.zeros)
                   ? Operand{}
                   : Operand{.literal =
                                 boundary_value(type, dice_.chance(35) ? favourite_ + dice_.below(2)
                                                                       : dice_.below(~u64{0}))};
    }

    // A compiler's wrong belief about a value shows once it decides something by that value.
    void add_test_of(std::size_t value) {
        const Type& type = made_.type_of(value);
        Operations tests;
        for (const std::string_view family : {"compare", "real_compare", "convert", "extend"}) {
            std::ranges::copy_if(
                style_.of(family), std::back_inserter(tests),
                [&](const Operation* one) { return one->operands[0]->accepts(type); });
        }
        if (!tests.empty() && !made_.program.statements[value].operation->is_given()) {
            const Operation& test = *dice_.one_of(tests);
            std::vector<Operand> operands{{value}};
            if (test.operands.size() > 1 && dice_.chance(70)) {
                operands.push_back(dice_.chance(30) ? Operand{} : literal_of(*test.operands[1]));
            }
            add(test, std::move(operands));
        }
    }

    // Rewrites look for a value that is used once, or for one that meets its own operands again.
    Operand value_of(const Type& type, const std::vector<Operand>& before) {
        const bool may_repeat = dice_.chance(12);
        const auto fitting = [&](std::vector<std::size_t> values) {
            std::erase_if(values, [&](std::size_t one) {
                return !type.accepts(made_.type_of(one)) ||
                       (!may_repeat && contains(before, Operand{one}));
            });
            return values;
        };
        if (const std::vector near = fitting(relatives_of(before));
            !near.empty() && dice_.chance(30)) {
            return {dice_.one_of(near)};
        }
        // What a compiler knows of a loop, it knows of its counter.
        if (const std::vector counters = fitting(made_.open);
            !counters.empty() && dice_.chance(30)) {
            return {dice_.one_of(counters)};
        }
        if (const std::vector unused = fitting(made_.unused); !unused.empty() && dice_.chance(65)) {
            return {dice_.chance(60) ? unused.back() : dice_.one_of(unused)};
        }
        const Operations& tests = style_.of(
            dice_.chance(60) && !style_.of("real_compare").empty() ? "real_compare" : "compare");
        if (&type == &kPred && !tests.empty() && dice_.chance(80)) {
            return {add(*dice_.one_of(tests))};
        }
        std::vector<std::size_t> any = fitting(made_.visible);
        // What comes from outside has the most values, and a loop's counter the shortest life.
        std::vector<std::size_t> sources = any;
        std::erase_if(sources, [&](std::size_t one) {
            return made_.program.statements[one].form() == Form::pure;
        });
        if (sources.size() >= 4 || (!sources.empty() && dice_.chance(50))) {
            return {dice_.one_of(dice_.chance(65) ? sources : any)};
        }
        if (kU32.accepts(type) && !style_.of("thread").empty() && dice_.chance(12)) {
            return {made_.add(*dice_.one_of(style_.of("thread")))};
        }
        return made_.input(type, dice_.chance(style_.uniform) ? "parameter" : "input");
    }

    std::vector<std::size_t> relatives_of(std::vector<Operand> operands) const {
        std::vector<std::size_t> found;
        for (int generation = 0; generation < 3; ++generation) {
            for (const Operand& operand : std::exchange(operands, {})) {
                if (operand.from) {
                    found.push_back(*operand.from);
                    std::ranges::copy(made_.program.statements[*operand.from].operands,
                                      std::back_inserter(operands));
                }
            }
        }
        return found;
    }

    Dice& dice_;
    Style style_;
    Builder made_;
    u64 favourite_ = dice_.below(~u64{0});
};

} // namespace

Operations usable_operations(Language language, int architecture) {
    Operations usable;
    for (const Operation& operation : all_operations()) {
        usable.insert(usable.end(), operation.is_usable(language, architecture) ? 1 : 0,
                      &operation);
    }
    return usable;
}

std::vector<Program> random_programs(Language language, const Operations& operations, u64 seed,
                                     u64 count) {
    Families families;
    for (const Operation* const operation : operations) {
        entry_named(families, operation->family).push_back(operation);
    }
    Dice dice(seed);
    std::vector<Program> programs;
    for (u64 tries = 0; programs.size() < count && tries < 4 * count; ++tries) {
        if (Program made = Generator(language, families, dice).generate();
            !made.statements.empty() && made.statements.size() <= kMostStatements) {
            programs.push_back(std::move(made));
        }
    }
    return programs;
}

Program program_of_one(Language language, const Operation& operation) {
    Builder made(language);
    const auto add = [&](const Operation& one, std::vector<Operand> operands = {}) {
        while (operands.size() < one.operands.size() && !one.is_given()) {
            operands.push_back(made.input(*one.operands[operands.size()]));
        }
        return made.add(one, std::move(operands));
    };
    const Form form = operation.form;
    if (form == Form::assignment) {
        const std::size_t variable =
            add(operation_named(formatted("variable.{}", operation.type->name)));
        add(operation, {{variable}});
        made.output(variable);
    } else if (operation.opens_block() || form == Form::loop_exit || form == Form::end) {
        const Type& type = form == Form::loop ? *operation.type : kU32;
        const Operand sum{made.add("variable", type, {{.literal = 1}})};
        const std::size_t opening =
            add(operation.opens_block() ? operation : operation_named("loop.u32"));
        const Operand term = form == Form::branch ? made.input(type) : Operand{opening};
        made.add("set", type, {sum, {made.add("sub", type, {term, sum})}});
        if (form == Form::loop_exit) {
            add(operation);
        }
        made.add(operation_named("end"));
        made.output(*sum.from);
    } else if (operation.space != Space::none) {
        add(form == Form::store ? operation
                                : operation_named(formatted("store_{}.u64", operation.family)));
        made.output(add(form == Form::store
                            ? operation_named(formatted("load_{}.u64", operation.family))
                            : operation));
    } else if (const std::size_t value = add(operation); operation.has_value()) {
        made.output(value);
    }
    return std::move(made.program);
}

} // namespace culimit::compiler
