#include "output/repro/routine/whole_values.h"

namespace culimit {
namespace {

// One thread would take seconds over a longer sum. No boundary that is tested lies near it.
constexpr u64 kLongestSumInOneThread = 3'000'000;

std::string call_at(const std::string& function, const CellText& cell) {
    return formatted("{}({}, {}, {})", function, cell.row, cell.column, cell.batch);
}

std::string weight_text(const Terms& terms, const std::string& term, Draft& draft) {
    const auto weight_at = [&](const std::string& position) {
        return sum_of({"1", periodic_text(terms.weights, position)});
    };
    if (terms.log2_group_size == 0) {
        return weight_at(term);
    }
    draft.listing.use("routine_random.h");
    const u64 group = u64{1} << terms.log2_group_size;
    std::vector<std::string> kept(terms.fixed_count);
    std::transform(terms.fixed, terms.fixed + terms.fixed_count, kept.begin(),
                   [](u64 one) { return std::to_string(one); });
    add_missing(
        draft.functions,
        {formatted("// Most terms are 0, so that each sum is exact. One in each {} is kept, and "
                   "some at boundaries.",
                   group),
         "__device__ int64_t weight(int64_t p) {",
         formatted("    for (int64_t kept : {{{}L}}) if (p == kept) return {};",
                   joined(kept, "L, "), weight_at("p")),
         formatted("    const int64_t group = p / {}, place = mix(mix(group + {:#x})) % {};", group,
                   terms.salt, group),
         formatted("    return group < {} && p % {} == place ? {} : 0;", terms.groups, group,
                   weight_at("group")),
         "}"});
    return formatted("weight({})", term);
}

std::string factor_function(const Factor& factor, const Array& array, Draft& draft) {
    const std::string weight = weight_text(factor.terms, factor.terms_are_rows ? "i" : "j", draft);
    const std::string line = sum_of({factor.terms_are_rows ? "j" : "i", array.own_cell().batch});
    const std::string sum = sum_of({periodic_text(factor.offsets, line), weight});
    return draft.function_for(array.buffer, factor.terms.log2_group_size == 0
                                                ? sum
                                                : formatted("{} ? {} : 0", weight, sum));
}

// The operands of a product, which it knows by their offsets.
class Factors {
public:
    Factors(const Periodic& row_offsets, const Periodic& column_offsets, Draft& draft)
        : draft_(draft) {
        const auto has = [](const Fill* fill, const Periodic& offsets) {
            const Periodic& own = factor_in(*fill).offsets;
            return own.period.divisor == offsets.period.divisor && own.phase == offsets.phase;
        };
        for (const Fill* const fill : draft.plan.all<Fill>()) {
            if (!std::holds_alternative<Content<Factor>>(fill->source)) {
                continue;
            }
            if (left_ == nullptr && has(fill, row_offsets)) {
                left_ = fill;
            } else if (has(fill, column_offsets)) {
                right_ = fill;
            }
        }
    }

    // Each is 1 where the routine has no such operand.
    std::string left(const std::string& line, const std::string& term,
                     const std::string& batch) const {
        return element_of(left_, line, term, batch);
    }
    std::string right(const std::string& line, const std::string& term,
                      const std::string& batch) const {
        return element_of(right_, line, term, batch);
    }

    std::string terms() const {
        if (left_ == nullptr) {
            return "1";
        }
        const CellText& counts = draft_.array(left_->buffer).counts();
        return factor_in(*left_).terms_are_rows ? counts.row : counts.column;
    }

private:
    static const Factor& factor_in(const Fill& fill) {
        return std::get<Content<Factor>>(fill.source).values;
    }

    std::string element_of(const Fill* fill, const std::string& line, const std::string& term,
                           const std::string& batch) const {
        if (fill == nullptr) {
            return "1";
        }
        const Factor& factor = factor_in(*fill);
        return call_at(factor_function(factor, draft_.array(fill->buffer), draft_),
                       factor.terms_are_rows ? CellText{term, line, batch}
                                             : CellText{line, term, batch});
    }

    Draft& draft_;
    const Fill* left_ = nullptr;
    const Fill* right_ = nullptr;
};

std::string scaled_sum(i64 alpha, const std::string& sum, i64 beta, const Addend& addend,
                       const Array& array, Draft& draft) {
    return sum_of(
        {product_of(std::to_string(alpha), sum),
         beta != 0 ? product_of(std::to_string(beta), addend_text(addend, array, draft)) : "0"});
}

// Each term is added by a thread of its own.
std::string sums_in_memory(const Factors& factors, const Array& array, Draft& draft) {
    const CellText& counts = array.counts();
    const std::string elements = product_of(counts.row, counts.column);
    const std::string row = formatted("j % {}", as_factor(counts.row));
    const std::string column = formatted("j / {}", as_factor(counts.row));
    draft.lines.insert(
        draft.lines.end(),
        {formatted("auto* sums = allocate<unsigned long long>({});",
                   product_of(elements, counts.batch)),
         formatted("FOR_EACH({}, 1, 1, sums[i] = 0);", product_of(elements, counts.batch)),
         formatted("FOR_EACH({}, {}, {}, if (const int64_t term = {}) atomicAdd(&sums[j + b * {}], "
                   "term));",
                   factors.terms(), elements, counts.batch,
                   product_of(factors.left(row, "i", "b"), factors.right(column, "i", "b")),
                   as_factor(elements))});
    const CellText cell = array.own_cell();
    return formatted("int64_t(sums[{}])", sum_of({cell.row, product_of(cell.column, counts.row),
                                                  product_of(cell.batch, elements)}));
}

void declare_bands(const SparseColumns& columns, Draft& draft) {
    const auto text = [&](std::string_view operation, u64 value) {
        return draft.sizes.text(
            formatted("({}) {} per_row", draft.plan.sparse_positions, operation),
            static_cast<i64>(value));
    };
    draft.declare_once(
        "// Each line of the sparse matrix has one entry in each band of positions.");
    draft.declare_once(formatted("const int64_t band = {}, first = {};",
                                 text("/", columns.band.divisor), text("%", columns.first_column)));
}

std::string position_text(const std::string& line, const std::string& entry) {
    return formatted("first + ({} + 1) * band - 1 - {} % band", entry, line);
}

std::string lines_of_sparse_matrix(const Draft& draft) {
    const auto indices = std::ranges::find(draft.plan.buffers, "columns", &Buffer::name);
    return draft.array(static_cast<BufferId>(indices - draft.plan.buffers.begin())).counts().row;
}

} // namespace

std::string periodic_text(const Periodic& sequence, const std::string& position) {
    return sequence.period.divisor == 1
               ? "0"
               : formatted("{} % {}", as_factor(sum_of({position, std::to_string(sequence.phase)})),
                           sequence.period.divisor);
}

std::string addend_text(const Addend& addend, const Array& array, Draft& draft) {
    const std::string position = sum_of({product_of(std::to_string(addend.row_step), "i"),
                                         product_of(std::to_string(addend.column_step), "j"), "b"});
    return call_at(
        draft.function_for(array.buffer, sum_of({"1", periodic_text(addend.values, position)})),
        array.own_cell());
}

ValueText whole_text(const Ramp& ramp, const Array& array, Draft& draft) {
    const bool counts_entries = array.buffer.name.starts_with("row_offsets") && ramp.step != 1;
    return {
        sum_of({std::to_string(ramp.start),
                product_of(draft.sizes.text(counts_entries ? "per_row" : "", ramp.step), "i")})};
}

ValueText whole_text(const Peak& peak, const Array& /*array*/, Draft& /*draft*/) {
    return {formatted("i == {} ? {} : {}", peak.row, whole_at(peak, {true, peak.row, 0, 0, false}),
                      sum_of({"2", periodic_text(peak.others, "i")}))};
}

ValueText whole_text(const Factor& factor, const Array& array, Draft& draft) {
    return {call_at(factor_function(factor, array, draft), array.own_cell())};
}

ValueText whole_text(const Product& product, const Array& array, Draft& draft) {
    const Factors factors(product.row_offsets, product.column_offsets, draft);
    const CellText cell = array.own_cell();
    const auto term = [&](const std::string& at) {
        return product_of(factors.left(cell.row, at, cell.batch),
                          factors.right(cell.column, at, cell.batch));
    };
    ValueText text;
    std::string sum = "sum";
    if (product.alpha == 0 || factors.terms() == "1") {
        sum = product.alpha == 0 ? "0" : term("0");
    } else if (product.terms.count > kLongestSumInOneThread) {
        sum = sums_in_memory(factors, array, draft);
    } else {
        text.statements = {
            "int64_t sum = 0",
            formatted("for (int64_t p = 0; p < {}; ++p) sum += {}", factors.terms(), term("p"))};
    }
    text.value = scaled_sum(product.alpha, sum, product.beta, product.addend, array, draft);
    return text;
}

ValueText whole_text(const SparseColumns& columns, const Array& /*array*/, Draft& draft) {
    declare_bands(columns, draft);
    return {position_text("i", "j")};
}

ValueText whole_text(const SparseProduct& product, const Array& array, Draft& draft) {
    const Factors factors(product.row_offsets, product.column_offsets, draft);
    const std::string column = array.own_cell().column;
    const std::string loop =
        product.transposed_rows == 0
            ? formatted("for (int64_t p = 0; p < per_row; ++p) sum += {} * {}",
                        factors.left("i", "p", "0"),
                        factors.right(column, position_text("i", "p"), "0"))
            : formatted("for (int64_t p = band - 1 - (i - first) % band; i >= first && p < {}; p "
                        "+= band) sum += {} * {}",
                        lines_of_sparse_matrix(draft), factors.left("p", "(i - first) / band", "0"),
                        factors.right(column, "p", "0"));
    return {scaled_sum(product.alpha, "sum", product.beta, product.addend, array, draft),
            {"int64_t sum = 0", loop}};
}

ValueText whole_text(const SparseSystem& system, const Array& /*array*/, Draft& draft) {
    draft.listing.use("routine_triangular.h");
    draft.declare_once(
        formatted("const System system{{m, per_row, m / per_row, {}, {}, {}, {:#x}}};",
                  system.is_before_diagonal, system.has_unit_diagonal, system.lines_are_columns,
                  system.salt));
    switch (system.part) {
    case SystemPart::indices:
        return {"system.position(i, j)"};
    case SystemPart::values:
        return {"system.value(i, system.position(i, j))"};
    case SystemPart::right_side:
        return {"system.right_side(i, j)"};
    default:
        return {product_of(std::to_string(system.alpha), "system.unknown(i, j)")};
    }
}

ValueText whole_text(const SparseForms& forms, const Array& /*array*/, Draft& draft) {
    static constexpr std::array kByForm{
        "sparse.value(i, j)",      "sparse.dense(i, j)",
        "sparse.dense(j, i)",      "crossed_offset(sparse, i)",
        "crossed_line(sparse, j)", "sparse.value(crossed_line(sparse, j), i)"};
    draft.listing.use(forms.form < SparseForm::crossed_offsets ? "routine_sparse.h"
                                                               : "routine_crossed.h");
    declare_bands(forms.columns, draft);
    draft.declare_once(formatted("const Sparse sparse{{{}, band, first, {:#x}}};",
                                 lines_of_sparse_matrix(draft), forms.salt));
    return {kByForm.at(static_cast<std::size_t>(forms.form))};
}

} // namespace culimit
