#include "model/compiler/operations/table.h"

#include <unordered_map>

namespace culimit::compiler {
namespace {

const Type* type_of_letter(char letter, const Type& own, const Type& other) {
    switch (letter) {
    case 'T':
        return &own;
    case 'W':
        return &integer_type(2 * own.bits, own.is_signed());
    case 'U':
        return &integer_type(own.bits, false);
    case 'O':
        return &other;
    default:
        return std::array{&kPred, &kS16, &kS32, &kU32, &kF32, &kNone}.at(
            std::string_view("phiuf-").find(letter));
    }
}

std::string spelt_for(std::string text, const Type& own, const Type& other) {
    if (text.find("$W") != std::string::npos) {
        text = replaced(text, "$W", type_of_letter('W', own, other)->cpp);
    }
    for (const auto& [key, value] : {std::pair("$t", std::string(own.name)),
                                     {"$T", std::string(own.cpp)},
                                     {"$o", std::string(other.name)},
                                     {"$O", std::string(other.cpp)},
                                     {"$w", std::to_string(own.bits)},
                                     {"$m", std::to_string(own.bits - 1)}}) {
        text = replaced(std::move(text), key, value);
    }
    return text;
}

} // namespace

std::span<Operation> Table::add(std::string_view stem, const Types& types,
                                std::string_view signature, std::string_view cpp,
                                std::string_view ptx, Meaning meaning) {
    for (const Type* const type : types) {
        Operation& made = rows.emplace_back(common);
        made.name = spelt_for(std::string(stem) + (type != &kNone ? ".$t" : ""), *type, *other);
        made.type = type;
        made.result = type_of_letter(signature.front(), *type, *other);
        for (const char letter : signature.substr(2)) {
            made.operands.push_back(type_of_letter(letter, *type, *other));
        }
        made.meaning = meaning;
        made.ptx_step = spelt_for(made.ptx_step, *type, *other);
        const auto has = [&](auto is_such) {
            return is_such(made.result) || std::ranges::any_of(made.operands, is_such);
        };
        if (!has([](const Type* one) { return one->is_real() && !contains(kReals, one); })) {
            made.cpp = spelt_for(std::string(cpp), *type, *other);
        }
        if (!has([](const Type* one) { return one->bits == 8 || one->bits == 128; })) {
            made.ptx = spelt_for(std::string(ptx), *type, *other);
        }
    }
    return std::span(rows).last(types.size());
}

const std::vector<Operation>& all_operations() {
    static const std::vector<Operation> operations = [] {
        Table table;
        for (const auto add_rows : {add_integer_operations, add_bit_operations,
                                    add_packed_operations, add_real_operations, add_statements}) {
            add_rows(table);
        }
        std::erase_if(table.rows,
                      [](const Operation& one) { return one.cpp.empty() && one.ptx.empty(); });
        return std::move(table.rows);
    }();
    return operations;
}

const Operation* find_operation(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const Operation*> all;
        for (const Operation& operation : all_operations()) {
            if (!all.emplace(operation.name, &operation).second) {
                throw std::logic_error("two operations are named " + operation.name);
            }
        }
        return all;
    }();
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
}

const Operation& operation_named(std::string_view name) {
    const Operation* const found = find_operation(name);
    if (found == nullptr) {
        throw std::logic_error(formatted("the table has no operation {}", name));
    }
    return *found;
}

const Operation* find_operation(std::string_view stem, const Type& type) {
    const Operation* const own = find_operation(formatted("{}.{}", stem, type.name));
    return own != nullptr || !type.is_integer()
               ? own
               : find_operation(
                     formatted("{}.{}", stem, integer_type(type.bits, !type.is_signed()).name));
}

} // namespace culimit::compiler
