#include "model/data/product.h"

#include "model/data/patterns.h"

namespace culimit {
namespace {

// Primes, richest first. All but the last are also prime to 65,535, the limit of a grid's y and z.
constexpr std::array<u64, 10> kPeriods{2039, 1021, 509, 251, 127, 61, 31, 13, 7, 3};

// Operands stay exact in TF32, which NVIDIA_TF32_OVERRIDE may force.
constexpr u64 kLargestOperand = 2048;

constexpr u64 kGridAxis = 65535;
constexpr std::array<u64, 14> kTermBoundaries{
    1UL << 32,      1UL << 31,     1UL << 30,       1UL << 29,      1UL << 28,
    1UL << 24,      1UL << 23,     kGridAxis * 128, kGridAxis * 64, kGridAxis * 32,
    kGridAxis * 16, kGridAxis * 8, 1UL << 16,       kGridAxis};

// The tensor cores of FP8 keep about 14 bits of a running sum.
constexpr u64 kLargestFp8Sum = 4096;

// Complex values have parts of up to 3 times their whole numbers, and a product by three real
// multiplications sums those parts.
u64 largest_factor(const ProductSpec& spec) {
    return std::min(kLargestOperand, traits_of(spec.type).largest_whole) /
           (traits_of(spec.type).is_complex ? 4 : 1);
}

u64 largest_result(const ProductSpec& spec) {
    const u64 largest = traits_of(spec.out_type).largest_whole;
    return is_fp8(spec.type) ? std::min(largest, kLargestFp8Sum)
                             : largest / (traits_of(spec.type).is_complex ? 16 : 1);
}

// The periods of f, h, the starting values and g, and what they leave of the output's range for the
// sum.
struct Periods {
    u64 rows;
    u64 columns;
    u64 starts;
    u64 weights;
    u64 room;

    Periods(const ProductSpec& spec, u64 period, u64 weight_period)
        : rows(spec.rows > 1 ? period : 1), columns(spec.columns > 1 ? period : 1),
          starts(spec.beta != 0 ? period : 1), weights(spec.terms > 1 ? weight_period : 1) {
        const u64 range = largest_result(spec);
        const u64 scaled = static_cast<u64>(std::abs(spec.beta)) * starts;
        room = (range - std::min(range, scaled)) / static_cast<u64>(std::abs(spec.alpha));
    }

    u64 largest_operand() const { return std::max(rows, columns) - 1 + weights; }
    u64 largest_term() const { return (rows - 1 + weights) * (columns - 1 + weights); }
};

bool fits_densely(const ProductSpec& spec, const Periods& periods, const Terms& terms) {
    // The first test also keeps the sums from wrapping.
    return spec.terms <= periods.room / (periods.rows * periods.columns) &&
           periods.largest_operand() <= largest_factor(spec) &&
           sum_of_terms(weight_sums(terms, spec.terms), periods.rows - 1, periods.columns - 1) <=
               periods.room;
}

// Both ends, then the boundaries from the top, then hashed places with the room that is left.
void thin_out(Terms& terms, u64 count, u64 allowed) {
    std::vector<u64> fixed{count - 1, 0};
    for (const u64 boundary : kTermBoundaries) {
        for (const u64 term : {boundary, boundary - 1}) {
            if (term < count && !contains(fixed, term)) {
                fixed.push_back(term);
            }
        }
    }
    terms.fixed_count = std::min(fixed.size(), std::max<u64>(2, allowed * 2 / 3));
    std::copy_n(fixed.begin(), terms.fixed_count, terms.fixed);
    do {
        terms.groups = count >> ++terms.log2_group_size;
    } while (terms.groups > allowed - terms.fixed_count);
}

Terms all_terms(const ProductSpec& spec, const Periods& periods) {
    return {.count = spec.terms,
            .weights = periodic(periods.weights, derive_salt(spec.salt, "ranks")),
            .groups = spec.terms,
            .salt = derive_salt(spec.salt, "places")};
}

ExactProduct assemble(const ProductSpec& spec, const Periods& periods, const Terms& terms) {
    const Periodic rows = periodic(periods.rows, derive_salt(spec.salt, "rows"));
    const Periodic columns = periodic(periods.columns, derive_salt(spec.salt, "columns"));
    return {{rows, false, terms},
            {columns, true, terms},
            {rows,
             columns,
             {periodic(periods.starts, derive_salt(spec.salt, "starts"))},
             weight_sums(terms, spec.terms),
             spec.alpha,
             spec.beta,
             terms}};
}

} // namespace

void take_out_terms(WeightSums& sums, const Terms& terms, u64 first, u64 step) {
    const u64 count = first < terms.count ? ceil_div(terms.count - first, step) : 0;
    const u64 period = terms.weights.period.divisor;
    for (u64 turn = 0; turn < std::min(count, period); ++turn) {
        add_weight(sums, weight_of(terms, first + turn * step), 0 - ceil_div(count - turn, period));
    }
}

ExactProduct exact_product(const ProductSpec& spec) {
    if (spec.alpha == 0) {
        throw ValueError("with an alpha of 0 the product would not show in the result");
    }
    for (const u64 period : kPeriods) {
        const Periods periods(spec, period, std::min<u64>(period, 7));
        if (const Terms terms = all_terms(spec, periods); fits_densely(spec, periods, terms)) {
            return assemble(spec, periods, terms);
        }
    }
    const Periods periods(spec, largest_result(spec) > kLargestFp8Sum ? 7 : 3, 3);
    const u64 allowed = periods.room / periods.largest_term();
    if (allowed < 2) {
        throw ValueError(formatted("alpha and beta leave no room for a sum that is exact in {}",
                                   name_of(spec.out_type)));
    }
    Terms terms = all_terms(spec, periods);
    thin_out(terms, spec.terms, allowed);
    return assemble(spec, periods, terms);
}

} // namespace culimit
