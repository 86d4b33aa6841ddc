#include "model/compiler/pairs/pair_operations.h"

namespace culimit {
namespace {

// The types are the row's, unless they are given.
PairOperation pair_operation(std::string_view name, std::string_view row_name,
                             const compiler::Type* operand = nullptr,
                             const compiler::Type* result = nullptr) {
    const compiler::Operation& row = compiler::operation_named(row_name);
    return {name, row, operand != nullptr ? *operand : *row.operands.front(),
            result != nullptr ? *result : *row.result};
}

} // namespace

std::string PairOperation::source() const {
    const std::string_view as_unsigned = compiler::integer_type(operand.bits, false).cpp;
    std::string text = replaced(replaced(row.cpp, "$a", "a"), "$b", "b");
    text = replaced(text, "$A", formatted("({})a", as_unsigned));
    return replaced(text, "$B", formatted("({})b", as_unsigned));
}

std::optional<i128> PairOperation::exact(i128 a, i128 b) const {
    const i128 value =
        row.meaning({{row.operands.front()->wrap(a), row.operands.back()->wrap(b)}, row.type});
    return row.is_partial && row.result->wrap(value) != value ? std::nullopt : std::optional(value);
}

const std::vector<PairOperation>& pair_operations() {
    static const std::vector<PairOperation> operations{
        pair_operation("same", "copy.s32"),
        pair_operation("mul24", "mul24.s32"),
        pair_operation("umul24", "mul24.u32"),
        pair_operation("mul", "plain_mul.s32"),
        pair_operation("umul", "mul.s32", &compiler::kU32, &compiler::kU32),
        pair_operation("mul_wide", "mul_wide.s32"),
        pair_operation("umul_wide", "mul_wide.u32"),
        pair_operation("mulhi", "mul_hi.s32"),
        pair_operation("umulhi", "mul_hi.u32"),
        pair_operation("add", "plain_add.s32"),
        pair_operation("uadd", "add.s32", &compiler::kU32, &compiler::kU32),
        pair_operation("sub", "plain_sub.s32"),
        pair_operation("shl", "shl_wrap.s32", &compiler::kU32, &compiler::kU32),
        pair_operation("shr", "shr_wrap.s32"),
        pair_operation("ushr", "shr_wrap.u32"),
        pair_operation("div", "plain_div.s32"),
        pair_operation("udiv", "plain_div.u32"),
        pair_operation("rem", "plain_rem.s32"),
        pair_operation("urem", "plain_rem.u32"),
        pair_operation("and", "and.s32"),
        pair_operation("abs", "plain_abs.s32"),
        pair_operation("min", "min.s32"),
        pair_operation("max", "max.s32"),
        pair_operation("umin", "min.u32"),
        pair_operation("umax", "max.u32"),
        pair_operation("less", "lt.s32", &compiler::kS32, &compiler::kS32),
        pair_operation("uless", "lt.u32", &compiler::kU32, &compiler::kS32),
        pair_operation("negative", "is_negative.s32"),
        pair_operation("to_short", "widen32.s16"),
        pair_operation("widen", "widen64.s32"),
        pair_operation("uwiden", "widen64.u32", &compiler::kU32, &compiler::kU64),
        pair_operation("via_float", "via_real.s32"),
        pair_operation("via_double", "via_real.s64"),
        pair_operation("add64", "plain_add.s64"),
        pair_operation("mul64", "plain_mul.s64"),
        pair_operation("umul64", "mul.s64", &compiler::kU64, &compiler::kU64),
        pair_operation("mulhi64", "mul_hi.s64"),
        pair_operation("umulhi64", "mul_hi.u64"),
        pair_operation("shl64", "shl_wrap.s64", &compiler::kU64, &compiler::kU64),
        pair_operation("shr64", "shr_wrap.s64"),
        pair_operation("div64", "plain_div.s64"),
        pair_operation("udiv64", "plain_div.u64"),
        pair_operation("rem64", "plain_rem.s64"),
        pair_operation("abs64", "plain_abs.s64"),
        pair_operation("min64", "min.s64"),
        pair_operation("max64", "max.s64")};
    return operations;
}

const PairOperation& find_pair_operation(std::string_view name) {
    return pair_operations()[choose("operation", name, names_of_each(pair_operations()))];
}

} // namespace culimit
