// Adds statements to a program, and knows which values can be used next.
#pragma once

#include "model/compiler/program.h"

namespace culimit::compiler {

class Builder {
public:
    explicit Builder(Language language) : program{language} {}

    std::size_t add(const Operation& operation, std::vector<Operand> operands = {}) {
        for (const Operand& operand : operands) {
            std::erase(unused, operand.from);
        }
        const std::size_t at = program.statements.size();
        program.statements.push_back({&operation, std::move(operands)});
        if (operation.opens_block()) {
            open.push_back(at);
        } else if (operation.form == Form::end) {
            for (std::vector<std::size_t>* const values : {&visible, &unused}) {
                std::erase_if(*values, [&](std::size_t one) { return one >= open.back(); });
            }
            open.pop_back();
        }
        if (operation.has_value()) {
            visible.push_back(at);
            unused.push_back(at);
        }
        return at;
    }

    std::size_t add(std::string_view stem, const Type& type, std::vector<Operand> operands = {}) {
        return add(*find_operation(stem, type), std::move(operands));
    }

    Operand input(const Type& type, std::string_view stem = "input") {
        if (type.bits < 128) {
            return {add(stem, type)};
        }
        const Operand low = input(kU64, stem);
        return {add("join", kU64, {low, input(kU64, stem)})};
    }

    void output(std::size_t value) {
        if (const Type& type = type_of(value); type.bits < 128) {
            add("output", type, {{value}});
        } else {
            output(add("narrow64", kS128, {{value}}));
            output(add("high", kU64, {{value}}));
        }
    }

    const Type& type_of(std::size_t value) const {
        return *program.statements[value].operation->result;
    }

    Program program;
    std::vector<std::size_t> visible;
    std::vector<std::size_t> unused;
    // The statements whose blocks have not ended.
    std::vector<std::size_t> open;
};

} // namespace culimit::compiler
