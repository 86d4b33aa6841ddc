// The operands and the result of a matrix product. A[i][p] = f(i) + g(p) and B[p][j] = h(j) + g(p),
// where f, g and h are small integers that repeat with prime periods, and g is positive. So every
// term is positive, a sum has a closed form, and pairing the terms in any other order lowers it.
#pragma once

#include "addend.cuh"

namespace culimit {

// The weights g(p).
struct Terms {
    u64 count = 0;
    Periodic weights;
};

CULIMIT_FUNCTION u64 weight_of(const Terms& terms, u64 term) {
    return 1 + periodic_at(terms.weights, term);
}

// A or B.
struct Factor {
    // f or h.
    Periodic offsets;
    // Whether p counts its rows, as in B.
    bool terms_are_rows;
    Terms terms;
};

CULIMIT_FUNCTION i64 whole_at(const Factor& factor, const Cell& cell) {
    const u64 weight = weight_of(factor.terms, factor.terms_are_rows ? cell.row : cell.column);
    const u64 line = (factor.terms_are_rows ? cell.column : cell.row) + cell.batch;
    return static_cast<i64>(periodic_at(factor.offsets, line) + weight);
}

struct WeightSums {
    u64 count = 0;
    u64 sum = 0;
    u64 square_sum = 0;
};

CULIMIT_FUNCTION void add_weight(WeightSums& sums, u64 weight, u64 times) {
    sums.count += times;
    sums.sum += times * weight;
    sums.square_sum += times * weight * weight;
}

// Of the terms before `end`.
CULIMIT_FUNCTION WeightSums weight_sums(const Terms& terms, u64 end) {
    const u64 period = terms.weights.period.divisor;
    WeightSums sums;
    for (u64 term = 0; term < period; ++term) {
        add_weight(sums, weight_of(terms, term), end / period + (term < end % period ? 1 : 0));
    }
    return sums;
}

// The sum of (f + g(p)) (h + g(p)).
CULIMIT_FUNCTION u64 sum_of_terms(const WeightSums& weights, u64 f, u64 h) {
    return weights.count * f * h + (f + h) * weights.sum + weights.square_sum;
}

// alpha A B + beta C.
struct Product {
    Periodic row_offsets;
    Periodic column_offsets;
    Addend addend;
    WeightSums weights;
    i64 alpha;
    i64 beta;
    // To work out what a sum that stopped early would be.
    Terms terms;
    BatchSteps steps = {};
};

CULIMIT_FUNCTION i64 start_at(const Product& product, const Cell& cell) {
    return product.beta != 0 && product.addend.in_place ? addend_at(product.addend, cell) : 0;
}

CULIMIT_FUNCTION i64 whole_at(const Product& product, const Cell& cell) {
    const u64 sum = sum_of_terms(
        product.weights, periodic_at(product.row_offsets, row_line(product.steps, cell)),
        periodic_at(product.column_offsets, column_line(product.steps, cell)));
    return product.alpha * static_cast<i64>(sum) + product.beta * addend_at(product.addend, cell);
}

} // namespace culimit
