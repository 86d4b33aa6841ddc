#include "model/data/product.h"

#include "model/data/patterns.h"

#include <span>

namespace culimit {
namespace {

// Primes, richest first. All but the last are also prime to 65,535, the limit of a grid's y and z.
constexpr std::array<u64, 10> kCycleLengths{2039, 1021, 509, 251, 127, 61, 31, 13, 7, 3};

// Operands stay exact in TF32, which NVIDIA_TF32_OVERRIDE may force.
constexpr u64 kLargestOperand = 2048;

constexpr u64 kGridAxis = 65535;
constexpr std::array<u64, 14> kTermBoundaries{
    1UL << 32,      1UL << 31,     1UL << 30,       1UL << 29,      1UL << 28,
    1UL << 24,      1UL << 23,     kGridAxis * 128, kGridAxis * 64, kGridAxis * 32,
    kGridAxis * 16, kGridAxis * 8, 1UL << 16,       kGridAxis};

void add_rank(RankSums& sums, u64 rank, u64 times) {
    sums.count += times;
    sums.sum += times * rank;
    sums.square_sum += times * rank * rank;
}

// The lengths of the cycles, and what they leave of the output's range for the sum.
struct Variety {
    u64 rows;
    u64 columns;
    u64 starts;
    u64 ranks;
    u64 room;

    Variety(const ProductSpec& spec, u64 length, u64 rank_length)
        : rows(spec.rows > 1 ? length : 1), columns(spec.columns > 1 ? length : 1),
          starts(spec.beta != 0 ? length : 1), ranks(spec.terms > 1 ? rank_length : 1) {
        const u64 range = traits_of(spec.out_type).largest_whole;
        const u64 scaled = static_cast<u64>(std::abs(spec.beta)) * starts;
        room = (range - std::min(range, scaled)) / static_cast<u64>(std::abs(spec.alpha));
    }

    u64 largest_operand() const { return std::max(rows, columns) - 1 + ranks; }
    u64 largest_term() const { return (rows - 1 + ranks) * (columns - 1 + ranks); }
};

bool fits_densely(const ProductSpec& spec, const Variety& variety, const Terms& terms) {
    // The first test also keeps the sums from wrapping.
    return spec.terms <= variety.room / (variety.rows * variety.columns) &&
           variety.largest_operand() <=
               std::min(kLargestOperand, traits_of(spec.type).largest_whole) &&
           sum_of_terms(rank_sums(terms, spec.terms), variety.rows - 1, variety.columns - 1) <=
               variety.room;
}

// Both ends, then the boundaries from the top, then hashed places with the room that is left.
void thin_out(Terms& terms, u64 count, u64 allowed) {
    std::vector<u64> landmarks{count - 1, 0};
    for (const u64 boundary : kTermBoundaries) {
        for (const u64 term : {boundary, boundary - 1}) {
            if (term < count && !contains(landmarks, term)) {
                landmarks.push_back(term);
            }
        }
    }
    terms.landmark_count = std::min(landmarks.size(), std::max<u64>(2, allowed * 2 / 3));
    std::copy_n(landmarks.begin(), terms.landmark_count, terms.landmarks);
    do {
        terms.strata = count >> ++terms.stratum_bits;
    } while (terms.strata > allowed - terms.landmark_count);
}

Terms all_terms(const ProductSpec& spec, const Variety& variety) {
    return {.count = spec.terms,
            .ranks = cycle(variety.ranks, derive_salt(spec.salt, "ranks")),
            .strata = spec.terms,
            .salt = derive_salt(spec.salt, "places")};
}

Product assemble(const ProductSpec& spec, const Variety& variety, const Terms& terms) {
    Product product{content_of(Formula::operand, spec.type, derive_salt(spec.salt, "left")),
                    content_of(Formula::operand, spec.type, derive_salt(spec.salt, "right")),
                    content_of(Formula::product, spec.out_type, derive_salt(spec.salt, "out"))};
    product.left.terms = product.right.terms = product.out.terms = terms;
    product.left.rows = product.out.rows = cycle(variety.rows, derive_salt(spec.salt, "rows"));
    product.right.rows = product.out.columns =
        cycle(variety.columns, derive_salt(spec.salt, "columns"));
    product.out.starts = cycle(variety.starts, derive_salt(spec.salt, "starts"));
    product.out.ranks = rank_sums(terms, spec.terms);
    product.out.alpha = spec.alpha;
    product.out.beta = spec.beta;
    return product;
}

} // namespace

RankSums rank_sums(const Terms& terms, u64 end) {
    u64 strata = std::min(terms.strata, end >> terms.stratum_bits);
    strata += strata < terms.strata && place_in_stratum(terms, strata) < end ? 1 : 0;
    const u64 length = terms.ranks.length.divisor;
    RankSums sums;
    for (u64 stratum = 0; stratum < length; ++stratum) {
        add_rank(sums, 1 + digit(terms.ranks, stratum),
                 strata / length + (stratum < strata % length ? 1 : 0));
    }
    for (const u64 landmark : std::span(terms.landmarks, terms.landmark_count)) {
        const u64 stratum = landmark >> terms.stratum_bits;
        add_rank(sums, 1 + digit(terms.ranks, landmark), landmark < end ? 1 : 0);
        if (stratum < strata && place_in_stratum(terms, stratum) == landmark) {
            // The landmark stands in the place of its stratum's own term.
            add_rank(sums, 1 + digit(terms.ranks, stratum), ~u64{0});
        }
    }
    return sums;
}

Product exact_product(const ProductSpec& spec) {
    if (spec.alpha == 0) {
        throw ValueError("with an alpha of 0 the product would not show in the result");
    }
    for (const u64 length : kCycleLengths) {
        const Variety variety(spec, length, std::min<u64>(length, 7));
        if (const Terms terms = all_terms(spec, variety); fits_densely(spec, variety, terms)) {
            return assemble(spec, variety, terms);
        }
    }
    const Variety variety(spec, size_of(spec.out_type) > 2 ? 7 : 3, 3);
    const u64 allowed = variety.room / variety.largest_term();
    if (allowed < 2) {
        throw ValueError(formatted("alpha and beta leave no room for a sum that is exact in {}",
                                   name_of(spec.out_type)));
    }
    Terms terms = all_terms(spec, variety);
    thin_out(terms, spec.terms, allowed);
    return assemble(spec, variety, terms);
}

} // namespace culimit
