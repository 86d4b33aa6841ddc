// For writing the rows of the table of operations.
#pragma once

#include "model/compiler/operation.h"

#include <span>

// A meaning, from an expression of the operands a, b, c and d, and of the Arguments x.
#define CULIMIT_MEANS(...)                                    \
    [](const Arguments& x) -> i128 {                          \
        [[maybe_unused]] const auto& [a, b, c, d] = x.values; \
        return __VA_ARGS__;                                   \
    }

namespace culimit::compiler {

using Types = std::vector<const Type*>;

inline const Types kSigned{&kS8, &kS16, &kS32, &kS64, &kS128};
inline const Types kUpTo64{&kS8, &kU8, &kS16, &kU16, &kS32, &kU32, &kS64, &kU64};
inline const Types kIntegers{&kS8, &kU8, &kS16, &kU16, &kS32, &kU32, &kS64, &kU64, &kS128, &kU128};
inline const Types kBoth32{&kS32, &kU32};
inline const Types kWords{&kU32, &kU64};
inline const Types kReals{&kF32, &kF64};
inline const Types kHalves{&kF16, &kBf16, &kF16x2, &kBf16x2};

class Table {
public:
    // Adds one operation for each type T. The signature is such as "p:TT", with the result first:
    //   T  that type    W  twice as wide    U  unsigned    O  the `other`
    //   p  pred    h  s16    i  s32    u  u32    f  f32    -  none
    // In the spellings $t is T's name, $T its C++ type, $w its width and $m one less; $o and $O are
    // as $t and $T for the other type, and $W is W's C++ type.
    std::span<Operation> add(std::string_view stem, const Types& types, std::string_view signature,
                             std::string_view cpp, std::string_view ptx, Meaning meaning);

    // What the next rows have in common. Its family is never empty.
    Operation common;
    const Type* other = &kNone;
    std::vector<Operation> rows;

    void start(std::string_view family, int architecture = 0) {
        common = {.family = family, .architecture = architecture};
    }
};

void add_integer_operations(Table& table);
void add_bit_operations(Table& table);
void add_packed_operations(Table& table);
void add_real_operations(Table& table);
void add_statements(Table& table);

} // namespace culimit::compiler
