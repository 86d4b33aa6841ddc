// What one random program is made of: its types, its families of operations, and how often it does
// what.
#pragma once

#include "model/compiler/operation.h"
#include "support/dice.h"

namespace culimit::compiler {

using Families = Named<Operations>;

class Style {
public:
    Style(const Families& all, Dice& dice);

    const Operations& of(std::string_view family) const {
        static const Operations none;
        const Operations* const found = find_named(fitting_, family);
        return found != nullptr ? *found : none;
    }

    std::vector<std::string_view> chosen;
    // In percent: of operands, of statements, of what comes from outside, and of results.
    u64 literals;
    u64 blocks;
    u64 uniform;
    u64 tests;
    // Of literals.
    u64 zeros;

private:
    bool fits(const Operation& operation) const;

    std::vector<int> widths_;
    std::vector<const Type*> reals_;
    Families fitting_;
};

} // namespace culimit::compiler
