#include "worker/checks/lost_terms.h"

#include "model/data/product.h"
#include "support/bisect.h"

namespace culimit {
namespace {

Product first_terms_of(Product product, u64 kept) {
    product.weights = weight_sums(product.terms, kept);
    return product;
}

SparseProduct first_terms_of(SparseProduct product, u64 kept) {
    product.per_row = kept;
    return product;
}

// The first wrong element, in the whole numbers of its values.
template <class Values>
double first_wrong_value(const Content<Values>& content, const Check& check, Checker& checker,
                         const Observation& seen) {
    const i64 first_bad = seen.first_bad.value();
    u64 bits = 0;
    checker.device().read(&bits, check.target.span.origin + first_bad * content.encoding.bytes,
                          content.encoding.bytes);
    return value_of(check.buffer->type, bits) /
           static_cast<double>(unit_at(content, cell_at(content.view, first_bad)));
}

// `sign` is that of the terms.
template <class Values>
bool match_shorter_sum(Content<Values> content, u64 terms, double sign, const Check& check,
                       Checker& checker, Observation& seen) {
    const Cell cell = cell_at(content.view, seen.first_bad.value());
    const double actual = sign * first_wrong_value(content, check, checker, seen);

    // The first length whose sum is `enough`, or else `terms`.
    const auto shortest = [&](const auto& enough) {
        const auto is_enough = [&](i64 length) {
            const Values shorter = first_terms_of(content.values, static_cast<u64>(length));
            return enough(sign * static_cast<double>(whole_at(shorter, cell)), actual);
        };
        return static_cast<u64>(bisect({-1, static_cast<i64>(terms)}, is_enough).bad);
    };
    // Where terms are zero, several lengths give the same sum.
    const u64 fewest_kept = shortest(std::greater_equal{});
    const u64 kept = std::max<u64>(shortest(std::greater{}), 1) - 1;
    content.values = first_terms_of(content.values, kept);
    if (checker.verify({{check.target.span, content}}).front().mismatches != 0) {
        return false;
    }
    seen.details.emplace_back("missing_terms", static_cast<i64>(terms - kept));
    seen.details.emplace_back("lost_terms", static_cast<i64>(terms - kept));
    std::string lost = with_commas(terms - kept);
    if (fewest_kept < kept) {
        seen.details.emplace_back("most_lost_terms", static_cast<i64>(terms - fewest_kept));
        lost += " to " + with_commas(terms - fewest_kept);
    }
    seen.reason +=
        formatted(". Every element lacks the last {} of its {}", lost, counted(terms, "term"));
    return true;
}

// A kernel takes its terms a tile at a time, and may lose a few neighbours in each.
void match_gaps_in_tiles(const Content<Product>& content, const Check& check, Checker& checker,
                         Observation& seen) {
    constexpr u64 kLongestGap = 7;
    // The first element alone may fit several patterns, and each then costs a check of them all.
    constexpr std::size_t kMostTried = 8;
    const Product& whole = content.values;
    const Cell cell = cell_at(content.view, seen.first_bad.value());
    const double actual = first_wrong_value(content, check, checker, seen);
    std::vector<std::array<u64, 3>> tried;
    for (u64 tile = 256; tile >= 16 && whole.terms.log2_group_size == 0; tile /= 2) {
        for (u64 first = 0; first < std::min(tile, whole.terms.count); ++first) {
            Content<Product> fewer = content;
            WeightSums& left = fewer.values.weights;
            for (u64 gap = 0; gap < kLongestGap; ++gap) {
                take_out_terms(left, whole.terms, first + gap, tile);
                const std::array sums{left.count, left.sum, left.square_sum};
                if (static_cast<double>(whole_at(fewer.values, cell)) != actual ||
                    contains(tried, sums) || tried.size() == kMostTried) {
                    continue;
                }
                tried.push_back(sums);
                if (checker.verify({{check.target.span, fewer}}).front().mismatches == 0) {
                    const u64 missing = whole.weights.count - left.count;
                    seen.details.emplace_back("missing_terms", static_cast<i64>(missing));
                    seen.reason +=
                        formatted(". Every element lacks the same {} of its {}",
                                  with_commas(missing), counted(whole.terms.count, "term"));
                    return;
                }
            }
        }
    }
}

} // namespace

void look_for_lost_terms(const Check& check, Checker& checker, Observation& seen) {
    const auto* const dense = std::get_if<Content<Product>>(&check.target.source);
    const auto* const sparse = std::get_if<Content<SparseProduct>>(&check.target.source);
    if (dense != nullptr && dense->values.alpha != 0) {
        if (!match_shorter_sum(*dense, dense->values.terms.count, dense->values.alpha < 0 ? -1 : 1,
                               check, checker, seen)) {
            match_gaps_in_tiles(*dense, check, checker, seen);
        }
    } else if (sparse != nullptr && sparse->values.transposed_rows == 0) {
        match_shorter_sum(*sparse, sparse->values.per_row, sparse->values.alpha < 0 ? -1 : 1, check,
                          checker, seen);
    }
}

} // namespace culimit
