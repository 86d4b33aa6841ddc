#include "worker/checks/lost_terms.h"

#include "model/data/product.h"
#include "support/bisect.h"

#include <cstring>
#include <numeric>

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

template <class Values>
bool lacks_last_terms(const Content<Values>& shorter, u64 lost, u64 terms, const Check& check,
                      Checker& checker, Observation& seen) {
    if (checker.verify({{check.target.span, shorter}}).front().mismatches != 0) {
        return false;
    }
    seen.details.emplace_back("missing_terms", static_cast<i64>(lost));
    seen.details.emplace_back("lost_terms", static_cast<i64>(lost));
    seen.reason += formatted(". Every element lacks the last {} of its {}", with_commas(lost),
                             counted(terms, "term"));
    return true;
}

// The indices and bits of some elements, from the first wrong one on and up to the last.
std::vector<std::pair<i64, u64>> elements_near_wrong(const Check& check, Checker& checker,
                                                     const Observation& seen) {
    constexpr i64 kNear = 128;
    const View& view = *view_of(check.target.source);
    const u64 size = size_of(check.buffer->type);
    const i64 count = std::min(kNear, seen.last_bad.value() - seen.first_bad.value() + 1);
    std::vector<std::pair<i64, u64>> elements;
    std::vector<u8> bytes(static_cast<u64>(count) * size);
    for (const i64 first : {*seen.first_bad, *seen.last_bad + 1 - count}) {
        checker.device().read(
            bytes.data(), check.target.span.origin + first * static_cast<i64>(size), bytes.size());
        for (i64 at = 0; at < count; ++at) {
            if (cell_at(view, first + at).inside) {
                std::memcpy(&elements.emplace_back(first + at, 0).second,
                            &bytes[static_cast<u64>(at) * size], size);
            }
        }
    }
    return elements;
}

// A balanced sum does not grow with its length, so each likely length is tried in turn.
template <class Values>
void match_balanced_tail(Content<Values> content, const Check& check, Checker& checker,
                         Observation& seen) {
    constexpr u64 kLongestTail = 4096;
    constexpr std::size_t kMostVerified = 8;
    // Fewer would fit some length by chance.
    constexpr i64 kFewestElements = 4;
    const u64 terms = content.values.terms.count;
    std::vector<u64> tails(
        check.target.span.end >= kFewestElements ? std::min(terms - 1, kLongestTail) : 0);
    std::iota(tails.begin(), tails.end(), 1);
    tails.insert(tails.begin(), terms);
    const std::vector<std::pair<i64, u64>> elements = elements_near_wrong(check, checker, seen);
    std::size_t verified = 0;
    for (const u64 lost : tails) {
        content.values.terms.kept = terms - lost;
        const bool fits = std::ranges::all_of(elements, [&](const auto& element) {
            return compare_element(content, element.first, element.second).is_right;
        });
        if (fits && (lacks_last_terms(content, lost, terms, check, checker, seen) ||
                     ++verified == kMostVerified)) {
            return;
        }
    }
}

// `sign` is that of the terms.
template <class Values>
bool match_shorter_sum(Content<Values> content, u64 terms, double sign, const Check& check,
                       Checker& checker, Observation& seen) {
    const Cell cell = cell_at(content.view, seen.first_bad.value());
    const double actual = sign * first_wrong_value(content, check, checker, seen);

    const auto is_too_long = [&](i64 length) {
        const Values shorter = first_terms_of(content.values, static_cast<u64>(length));
        return sign * static_cast<double>(whole_at(shorter, cell)) > actual;
    };
    const auto kept =
        static_cast<u64>(std::max<i64>(bisect({-1, static_cast<i64>(terms)}, is_too_long).good, 0));
    content.values = first_terms_of(content.values, kept);
    return lacks_last_terms(content, terms - kept, terms, check, checker, seen);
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
    for (u64 tile = 256; tile >= 16; tile /= 2) {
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
    } else if (const auto* const balanced = std::get_if<Content<Balanced>>(&check.target.source)) {
        match_balanced_tail(*balanced, check, checker, seen);
    } else if (const auto* const fused = std::get_if<Content<Fused>>(&check.target.source);
               fused != nullptr && fused->values.part == FusedPart::result) {
        match_balanced_tail(*fused, check, checker, seen);
    } else if (const auto* const rows =
                   std::get_if<Content<SparseBalanced>>(&check.target.source)) {
        match_balanced_tail(*rows, check, checker, seen);
    }
}

} // namespace culimit
