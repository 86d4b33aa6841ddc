// Factors for a sum that is too long for positive terms. No term is 0, and yet the sum stays small.
// Each row of A has a level that starts at 0, wanders, and ends at `top`. In the even terms A holds
// the steps of that level, and B a constant h(j). In the odd terms the two change roles, and A
// holds f(i). So the sum is top (f + h), and any run of terms adds up to less.
#pragma once

#include "addend.cuh"
#include "scramble.cuh"

namespace culimit {

// Both factors of a term get the same sign. Hashed signs show a term that is paired wrongly. The
// others give the rows of A, or the columns of B, a small sum too.
enum class TermSigns { hashed, summing_left, summing_right };

struct Balance {
    u64 count = 0;
    u64 salt = 0;
    u64 top = 0;
    // f - 1 and h - 1.
    Periodic row_factors;
    Periodic column_factors;
    BatchSteps steps = {};
    TermSigns signs = TermSigns::hashed;
    // To work out what a sum that stopped early would be.
    u64 kept = kNoIndex;
};

// It repeats with a prime period, so that terms at a fixed stride have a small sum as well.
template <u32 Period>
CULIMIT_FUNCTION i64 level_at(const Balance& terms, u64 line, u64 step, u64 steps) {
    const u32 hash = static_cast<u32>(scramble(scramble(terms.salt + Period + line)) >> 40);
    // A third to two thirds of a turn, so that each step leaves its level.
    const u32 speed = Period / 3 + 2 + hash % (Period / 3 - 2);
    const u32 turn = (static_cast<u32>(step % Period) * speed + hash / 64) % Period;
    return step == 0       ? 0
           : step == steps ? static_cast<i64>(terms.top)
                           : 1 + turn * static_cast<u32>(terms.top - 1) / Period;
}

// These two give the level after the first `end` terms.
CULIMIT_FUNCTION i64 row_level(const Balance& terms, u64 row, u64 end) {
    return level_at<127>(terms, row, (end + 1) / 2, (terms.count + 1) / 2);
}

CULIMIT_FUNCTION i64 column_level(const Balance& terms, u64 column, u64 end) {
    return level_at<131>(terms, column, end / 2, terms.count / 2);
}

CULIMIT_FUNCTION i64 factor_at(const Periodic& factors, u64 line) {
    return static_cast<i64>(1 + periodic_at(factors, line));
}

CULIMIT_FUNCTION i64 sign_at(const Balance& terms, u64 term) {
    if (terms.signs == TermSigns::hashed) {
        return (scramble(scramble(term + terms.salt)) >> 40 & 1) != 0 ? -1 : 1;
    }
    // Those of the constants go +, +, -, +, -.
    const bool is_of_constant = (term % 2 != 0) == (terms.signs == TermSigns::summing_left);
    return is_of_constant && term >= 2 && term / 2 % 2 == 0 ? -1 : 1;
}

// These two are without the sign.
CULIMIT_FUNCTION i64 left_term(const Balance& terms, u64 row, u64 term) {
    return term % 2 == 0 ? row_level(terms, row, term + 1) - row_level(terms, row, term)
                         : factor_at(terms.row_factors, row);
}

CULIMIT_FUNCTION i64 right_term(const Balance& terms, u64 column, u64 term) {
    return term % 2 == 0
               ? factor_at(terms.column_factors, column)
               : column_level(terms, column, term + 1) - column_level(terms, column, term);
}

// Of the terms before `end`.
CULIMIT_FUNCTION i64 balanced_sum(const Balance& terms, const Cell& cell, u64 end) {
    const u64 row = row_line(terms.steps, cell);
    const u64 column = column_line(terms.steps, cell);
    const i64 f = factor_at(terms.row_factors, row);
    const i64 h = factor_at(terms.column_factors, column);
    end = end < terms.kept ? end : terms.kept;
    return end == terms.count
               ? static_cast<i64>(terms.top) * (h + (end > 1 ? f : 0))
               : h * row_level(terms, row, end) + f * column_level(terms, column, end);
}

enum class ProductPart { left, right, result };

// A, B, or alpha A B + beta C.
struct Balanced {
    ProductPart part;
    Balance terms;
    // Of a factor: whether the terms count its rows, as in B.
    bool terms_are_rows = false;
    Addend addend = {};
    i64 alpha = 0;
    i64 beta = 0;
};

CULIMIT_FUNCTION i64 start_at(const Balanced& values, const Cell& cell) {
    return values.beta != 0 && values.addend.in_place ? addend_at(values.addend, cell) : 0;
}

CULIMIT_FUNCTION i64 whole_at(const Balanced& values, const Cell& cell) {
    const Balance& terms = values.terms;
    if (values.part == ProductPart::result) {
        return values.alpha * balanced_sum(terms, cell, terms.count) +
               values.beta * addend_at(values.addend, cell);
    }
    const u64 term = values.terms_are_rows ? cell.row : cell.column;
    const u64 line = (values.terms_are_rows ? cell.column : cell.row) + cell.batch;
    return sign_at(terms, term) * (values.part == ProductPart::left
                                       ? left_term(terms, line, term)
                                       : right_term(terms, line, term));
}

} // namespace culimit
