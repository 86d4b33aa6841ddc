#include "model/data/product.h"

#include "model/data/patterns.h"

namespace culimit {
namespace {

// Primes, richest first. All but the last are also prime to 65,535, the limit of a grid's y and z.
constexpr std::array<u64, 10> kPeriods{2039, 1021, 509, 251, 127, 61, 31, 13, 7, 3};

// Operands stay exact in TF32, which NVIDIA_TF32_OVERRIDE may force.
constexpr u64 kLargestOperand = 2048;

// The tensor cores of FP8 keep about 14 bits of a running sum.
constexpr u64 kLargestFp8Sum = 4096;

// Complex values have parts of up to 3 times their whole numbers, and a product by three real
// multiplications sums those parts.
u64 largest_factor(const ProductSpec& spec) {
    return std::min(kLargestOperand, traits_of(spec.type).largest_whole) /
           (traits_of(spec.type).is_complex ? 4 : 1);
}

u64 largest_result(const ProductSpec& spec) {
    if (spec.is_rounded) {
        return static_cast<u64>(std::min(largest_value(spec.out_type), 0x1p24));
    }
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
        const u64 scaled = std::min(range, static_cast<u64>(std::abs(spec.beta))) * starts;
        room = (range - std::min(range, scaled)) / static_cast<u64>(std::abs(spec.alpha));
    }

    u64 largest_operand() const { return std::max(rows, columns) - 1 + weights; }
};

bool fits_densely(const ProductSpec& spec, const Periods& periods, const Terms& terms) {
    // The first test also keeps the sums from wrapping.
    return spec.terms <= periods.room / (periods.rows * periods.columns) &&
           periods.largest_operand() <= largest_factor(spec) &&
           periods.starts <= traits_of(spec.out_type).largest_whole &&
           sum_of_terms(weight_sums(terms, spec.terms), periods.rows - 1, periods.columns - 1) <=
               periods.room;
}

std::optional<PositiveProduct> positive_with(const ProductSpec& spec, u64 period) {
    const Periods periods(spec, period, std::min<u64>(period, 7));
    const Terms terms{spec.terms, periodic(periods.weights, derive_salt(spec.salt, "ranks"))};
    if (!fits_densely(spec, periods, terms)) {
        return std::nullopt;
    }
    const Periodic rows = periodic(periods.rows, derive_salt(spec.salt, "rows"));
    const Periodic columns = periodic(periods.columns, derive_salt(spec.salt, "columns"));
    return PositiveProduct{{rows, false, terms},
                           {columns, true, terms},
                           {rows,
                            columns,
                            {periodic(periods.starts, derive_salt(spec.salt, "starts"))},
                            weight_sums(terms, spec.terms),
                            spec.alpha,
                            spec.beta,
                            terms}};
}

// Whether the first element of the result changes if the index of a term wraps at that boundary, in
// one factor or in both. In a result with more elements, the others make that all but certain.
bool shows_wrap(const Balance& terms, u64 boundary) {
    const Cell first{true, 0, 0, 0, false};
    const auto signed_as = [&](const auto& factor, u64 term) {
        return sign_at(terms, term) * factor(terms, 0, term);
    };
    const i64 wrapped =
        static_cast<i64>(terms.count / boundary) * balanced_sum(terms, first, boundary) +
        balanced_sum(terms, first, terms.count % boundary);
    return wrapped != balanced_sum(terms, first, terms.count) &&
           signed_as(left_term, boundary) != signed_as(left_term, 0) &&
           signed_as(right_term, boundary) != signed_as(right_term, 0);
}

bool shows_wraps(const Balance& terms) {
    for (u64 boundary = u64{1} << 28; boundary < terms.count && boundary <= u64{1} << 32;
         boundary *= 2) {
        if (!shows_wrap(terms, boundary)) {
            return false;
        }
    }
    return true;
}

Balanced balanced_with(u64 count, u64 salt, u64 top, u64 rows, u64 columns) {
    Balance terms{count, salt, top, periodic(rows, derive_salt(salt, "rows")),
                  periodic(columns, derive_salt(salt, "columns"))};
    // One salt in about fifty serves for all the boundaries.
    for (int tries = 0; tries < 4096 && !shows_wraps(terms); ++tries) {
        terms.salt = derive_salt(terms.salt, "again");
    }
    return {ProductPart::result, terms, false, {periodic(rows, derive_salt(salt, "starts"))}};
}

void require_alpha(const ProductSpec& spec) {
    if (spec.alpha == 0) {
        throw ValueError("with an alpha of 0 the product would not show in the result");
    }
}

} // namespace

void take_out_terms(WeightSums& sums, const Terms& terms, u64 first, u64 step) {
    const u64 count = first < terms.count ? ceil_div(terms.count - first, step) : 0;
    const u64 period = terms.weights.period.divisor;
    for (u64 turn = 0; turn < std::min(count, period); ++turn) {
        add_weight(sums, weight_of(terms, first + turn * step), 0 - ceil_div(count - turn, period));
    }
}

std::optional<PositiveProduct> positive_product(const ProductSpec& spec) {
    require_alpha(spec);
    for (const u64 period : kPeriods) {
        if (std::optional<PositiveProduct> found = positive_with(spec, period)) {
            return found;
        }
    }
    // A sum of ones still shows whether it was rounded on the way.
    return spec.is_rounded ? positive_with(spec, 1) : std::nullopt;
}

Balanced richest_balanced(u64 terms, u64 salt) {
    return balanced_with(terms, salt, 6, 7, 5);
}

u64 largest_sum(const Balance& terms) {
    return terms.top * (terms.row_factors.period.divisor + terms.column_factors.period.divisor);
}

u64 largest_strided_sum(const Balance& terms) {
    // In a period, the steps of a level that go up add a quarter of its range for each step.
    constexpr u64 kQuarterPeriod = 33;
    return std::min(terms.count, kQuarterPeriod) * (terms.top - 1) *
           (terms.row_factors.period.divisor + terms.column_factors.period.divisor);
}

std::optional<Balanced> balanced_product(const ProductSpec& spec) {
    require_alpha(spec);
    // A power of two that all results share costs a floating type no digits.
    const i64 either = spec.alpha | spec.beta;
    const i64 shared = is_floating(spec.out_type) ? std::min<i64>(either & -either, 16) : 1;
    const auto if_exact = [&](Balanced values) {
        values.alpha = spec.alpha;
        values.beta = spec.beta;
        const i128 largest = i128{std::abs(spec.alpha)} * largest_sum(values.terms) +
                             i128{std::abs(spec.beta)} * values.addend.values.period.divisor;
        return largest / shared <= largest_result(spec) ? std::optional(values) : std::nullopt;
    };
    const std::optional<Balanced> richest = if_exact(richest_balanced(spec.terms, spec.salt));
    // Its sums may be in f16 too.
    const bool has_room =
        richest && (spec.out_type != ElementType::f16 ||
                    static_cast<u64>(std::abs(spec.alpha / (spec.alpha & -spec.alpha))) *
                            largest_strided_sum(richest->terms) <=
                        largest_result(spec));
    const std::optional<Balanced> poorer =
        has_room ? richest : if_exact(balanced_with(spec.terms, spec.salt, 4, 3, 3));
    return poorer ? poorer : if_exact(balanced_with(spec.terms, spec.salt, 4, 1, 1));
}

void refuse_inexact(const ProductSpec& spec) {
    throw ValueError(spec.is_rounded
                         ? formatted("a sum of {} is too large for {}, or is not exact in f32",
                                     counted(spec.terms, "positive term"), name_of(spec.out_type))
                         : formatted("alpha and beta leave no room for a sum that is exact in {}",
                                     name_of(spec.out_type)));
}

} // namespace culimit
