#include "worker/checks/lost_tail.h"

#include "model/data/product.h"

namespace culimit {
namespace {

Content first_terms_of(Content product, u64 kept) {
    if (product.formula == Formula::sparse_product) {
        product.per_row = kept;
    } else {
        product.ranks = rank_sums(product.terms, kept);
    }
    return product;
}

} // namespace

void look_for_lost_tail(const Check& check, Checker& checker, Observation& seen) {
    const Content* const whole = std::get_if<Content>(&check.target.source);
    if (whole == nullptr ||
        (whole->formula != Formula::product && whole->formula != Formula::sparse_product) ||
        whole->alpha == 0 || !seen.first_bad) {
        return;
    }
    const Cell cell = cell_at(whole->view, static_cast<u64>(*seen.first_bad));
    u64 bits = 0;
    checker.device().read(
        &bits, check.target.span.origin + *seen.first_bad * static_cast<i64>(whole->element_size),
        whole->element_size);
    const double sign = whole->alpha < 0 ? -1 : 1;
    const double actual = sign * value_of(check.buffer->type, bits);

    // The longest sum that does not pass the actual value.
    const u64 terms =
        whole->formula == Formula::sparse_product ? whole->per_row : whole->terms.count;
    u64 kept = 0;
    for (u64 too_long = terms; too_long - kept > 1;) {
        const u64 middle = kept + (too_long - kept) / 2;
        (sign * static_cast<double>(product_value(first_terms_of(*whole, middle), cell)) <= actual
             ? kept
             : too_long) = middle;
    }
    if (checker.verify({{check.target.span, first_terms_of(*whole, kept)}}).front().mismatches ==
        0) {
        seen.details.emplace_back("lost_terms", static_cast<i64>(terms - kept));
        seen.reason += formatted(". Every element lacks the last {} of its {}",
                                 with_commas(terms - kept), counted(terms, "term"));
    }
}

} // namespace culimit
