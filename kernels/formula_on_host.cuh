// What formula_kernels.cuh does on a GPU, in plain loops for the host's C++ compiler.
#pragma once

#include <cstring>

#include "formula.cuh"
#include "span.cuh"
#include "tally.cuh"

namespace culimit {

template <class Rule, class Formulas>
void fill_by_rule(const Span& span, const Formulas& formulas) {
    for (i64 index = span.first; index < span.end; ++index) {
        store_element(span, index, Rule::before(formulas, index));
    }
}

template <class Rule, class Formulas>
void verify_by_rule(const Span& span, const Formulas& formulas, const Tolerance& tolerance,
                    Tally* stripes) {
    Tally tally{};
    for (i64 index = span.first; index < span.end; ++index) {
        const auto actual = static_cast<typename Rule::Bits>(load_element(span, index));
        ++tally.count;
        tally.low_word_sum += static_cast<u32>(index);
        tally.high_word_sum += static_cast<u64>(index) >> 32;
        if (!Rule::is_right(formulas, tolerance, index, actual) &&
            !Rule::is_excused(formulas, tolerance, index, actual)) {
            if (tally.mismatches++ == 0) {
                tally.first_bad_from_end = static_cast<u64>(span.end - index);
            }
            tally.last_bad_from_start = static_cast<u64>(index - span.first);
            tally.unwritten += actual == Rule::before(formulas, index) ? 1 : 0;
        }
    }
    stripes[0] = tally;
}

template <class Rule, class Formulas>
void list_by_rule(const Span& span, const Formulas& formulas, u64* expected) {
    for (i64 index = span.first; index < span.end; ++index) {
        expected[index - span.first] = Rule::expected(formulas, index);
    }
}

} // namespace culimit
