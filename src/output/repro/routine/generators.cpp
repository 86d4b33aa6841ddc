#include "output/repro/routine/generators.h"

#include "output/repro/initializer.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

// Designated initializers, without the members that are at their defaults.
class ValuePrinter {
public:
    ValuePrinter(const Array& array, Draft& draft)
        : array_(array), draft_(draft), of_(draft.plan.routine().sizes) {}

    template <class Values> std::string declare(const Content<Values>& content) {
        return draft_.declare(kind_name(content), array_.buffer.name + "_values",
                              text(content.values));
    }
    // Its check is the reproducer's own, and before the call it holds these.
    std::string declare(const Content<Agreement>& content) {
        return draft_.declare("Seeded", array_.buffer.name + "_values", text(content.values.start));
    }

private:
    // A member whose text is given, in place of what it holds. With an empty text it is left out.
    struct Member {
        Member(const char* its_name, std::optional<std::string> its_text = {})
            : name(its_name), text(std::move(its_text)) {}

        const char* name;
        std::optional<std::string> text;
    };

    template <class T, std::size_t Count>
    std::string designated(const T& value, const Member (&members)[Count]) {
        const auto texts_of = [&](const auto&... each) {
            static_assert(sizeof...(each) == Count);
            std::size_t at = 0;
            return std::array{(members[at++].text ? std::string() : this->text(each))...};
        };
        const std::array held = with_members(value, texts_of);
        const std::array usual = with_members(T{}, texts_of);
        std::vector<std::string> given;
        for (std::size_t at = 0; at < Count; ++at) {
            if (const std::string own = members[at].text.value_or(held.at(at));
                own != usual.at(at)) {
                given.push_back(formatted(".{} = {}", members[at].name, own));
            }
        }
        return formatted("{{{}}}", joined(given, ", "));
    }

    // None where the value does not follow from the reproducer's sizes.
    std::optional<std::string> sized(const Quantity& formula, auto value,
                                     std::string_view type = "u64") {
        const Quantity named = draft_.sizes.of(formula, static_cast<i64>(value));
        return named.is_number()
                   ? std::nullopt
                   : std::optional(formatted("{}({})", type, draft_.sizes.text(named)));
    }
    std::string size_text(const Quantity& formula, u64 value) {
        return sized(formula, value).value_or(text(value));
    }
    std::optional<std::string> band(const Divider& width) {
        return sized(of_.positions.over(of_.per_line), width.divisor);
    }

    template <class Enum>
    static std::string one_of(Enum value, const char* type, const std::vector<const char*>& names) {
        return formatted("{}::{}", type, names.at(static_cast<std::size_t>(value)));
    }
    template <class T>
    requires std::is_arithmetic_v<std::remove_extent_t<T>>
    static std::string text(const T& value) { return initializer_of(value); }
    static std::string text(const Divider& by) {
        return by.divisor == kNoPeriod ? "kNoPeriod" : text(by.divisor);
    }
    static std::string text(DiagonalAt at) {
        return one_of(at, "DiagonalAt", {"none", "all", "full", "band"});
    }
    static std::string text(SeededKind kind) {
        return one_of(kind, "SeededKind", {"real", "whole", "normal", "pivot", "poison"});
    }
    static std::string text(SystemPart part) {
        return one_of(part, "SystemPart", {"indices", "values", "right_side", "solution"});
    }
    static std::string text(SparseForm form) {
        return one_of(form, "SparseForm",
                      {"values", "dense_by_rows", "dense_by_columns", "crossed_offsets",
                       "crossed_indices", "crossed_values"});
    }

    static std::string text(TermSigns signs) {
        return one_of(signs, "TermSigns", {"hashed", "summing_left", "summing_right"});
    }
    static std::string text(ProductPart part) {
        return one_of(part, "ProductPart", {"left", "right", "result"});
    }
    static std::string text(ScaleMode mode) {
        return one_of(mode, "ScaleMode", {"none", "tensor", "row", "vector", "block"});
    }
    static std::string text(Activation activation) {
        return one_of(activation, "Activation", {"none", "relu", "gelu", "drelu", "dgelu"});
    }
    static std::string text(FusedPart part) {
        return one_of(part, "FusedPart",
                      {"left", "right", "addend", "bias", "left_scale", "right_scale", "alpha",
                       "beta", "constant", "aux_in", "mask_in", "result", "aux", "mask",
                       "sum_of_result", "sum_of_left", "sum_of_right"});
    }

    std::string text(const Periodic& sequence) { return designated(sequence, {"period", "phase"}); }
    std::string text(const AxisPeriods& periods) {
        return designated(periods, {"rows", "columns", "batches"});
    }
    std::string text(const Addend& addend) {
        return designated(addend, {"values", "row_step", "column_step", "batch_step", "in_place"});
    }
    // These are always given.
    static std::string text(const OneOf<Terms, WeightSums, Balance> auto& /*given*/) { return {}; }

    std::string declared(const Terms& terms) {
        draft_.listing.use("product.cuh");
        return draft_.declare("Terms", array_.buffer.name + "_terms",
                              designated(terms, {{"count", ""}, "weights"}));
    }

    std::string text(const Factor& factor) {
        return designated(factor, {"offsets", "terms_are_rows", {"terms", declared(factor.terms)}});
    }

    std::string text(const Product& product) {
        const std::string sums = formatted("weight_sums({}, {})", declared(product.terms),
                                           size_text(of_.terms, product.terms.count));
        return designated(product, {"row_offsets",
                                    "column_offsets",
                                    "addend",
                                    {"weights", sums},
                                    "alpha",
                                    "beta",
                                    {"terms", ""},
                                    "steps"});
    }

    std::string text(const BatchSteps& steps) { return designated(steps, {"left", "right"}); }

    // `count` is the formula of its number of terms.
    std::string declared(const Balance& terms, const Quantity& count) {
        return draft_.declare("Balance", array_.buffer.name + "_terms",
                              designated(terms, {{"count", sized(count, terms.count)},
                                                 "salt",
                                                 "top",
                                                 "row_factors",
                                                 "column_factors",
                                                 "steps",
                                                 "signs",
                                                 "kept"}));
    }

    std::string text(const Balanced& values) {
        draft_.listing.use("balanced.cuh");
        return designated(values, {"part",
                                   {"terms", declared(values.terms, of_.terms)},
                                   "terms_are_rows",
                                   "addend",
                                   "alpha",
                                   "beta"});
    }

    std::string text(const SparseBalanced& values) {
        draft_.listing.use("sparse_balanced.cuh");
        const Quantity band = of_.positions.over(of_.per_line);
        const Quantity count =
            values.transposed_rows != 0 ? of_.lines.plus(band).minus(1).over(band) : of_.per_line;
        return designated(values, {"part",
                                   {"terms", declared(values.terms, count)},
                                   "columns",
                                   {"transposed_rows", sized(of_.lines, values.transposed_rows)},
                                   "addend",
                                   "alpha",
                                   "beta"});
    }

    std::string text(const FusedScalars& scalars) {
        return designated(scalars, {"alpha", "beta", "left_unit", "addend_unit", "bias_unit"});
    }
    std::string text(const FusedScales& scales) {
        return designated(scales, {"left", "right", "addend", "alpha_varies", "beta_varies"});
    }
    std::string text(const FusedErrors& errors) {
        return designated(errors, {"of_sum", "of_addition", "relative", "absolute"});
    }
    std::string text(const FusedEpilogue& epilogue) {
        return designated(epilogue, {"activation",
                                     {"rows", sized("m", epilogue.rows)},
                                     {"columns", sized("n", epilogue.columns)},
                                     "bias_step",
                                     "aux_step"});
    }

    std::string text(const Fused& values) {
        draft_.listing.use("fused.cuh");
        return designated(values, {"part",
                                   {"terms", declared(values.terms, of_.terms)},
                                   "addend",
                                   "scalars",
                                   "scales",
                                   "epilogue",
                                   "errors",
                                   "factor"});
    }

    std::string text(const Ramp& ramp) {
        draft_.listing.use("vectors.cuh");
        return designated(
            ramp, {"start",
                   {"step", ramp.step > 1 ? sized(of_.per_line, ramp.step, "i64") : std::nullopt}});
    }

    std::string text(const Peak& peak) {
        draft_.listing.use("vectors.cuh");
        return designated(peak, {"others", "row", "is_least"});
    }

    std::string text(const Diagonal& diagonal) {
        return designated(diagonal, {"at",
                                     {"count", sized(array_.buffer.formulas.rows, diagonal.count)},
                                     "row",
                                     "least",
                                     "step",
                                     "spread"});
    }

    std::string text(const Seeded& values) {
        draft_.listing.use("seeded.cuh");
        const Quantity& rows = array_.buffer.formulas.rows;
        const u64 stored_rows =
            (array_.view.row_major ? array_.view.runs : array_.view.run_length).divisor;
        return designated(
            values,
            {"kind",
             {"largest", values.kind == SeededKind::pivot ? sized(rows, values.largest, "double")
                                                          : std::nullopt},
             "salt",
             "periods",
             "diagonal",
             "first_row",
             {"end_row", values.end_row <= stored_rows
                             ? sized(rows.minus(stored_rows - values.end_row), values.end_row)
                             : std::nullopt}});
    }

    std::string text(const SparseColumns& columns) {
        draft_.listing.use("sparse.cuh");
        return designated(columns, {{"band", band(columns.band)},
                                    {"first_column", sized(of_.positions.modulo(of_.per_line),
                                                           columns.first_column)}});
    }

    std::string text(const SparseProduct& product) {
        draft_.listing.use("sparse_product.cuh");
        return designated(product,
                          {"row_offsets",
                           "column_offsets",
                           "weights",
                           "columns",
                           {"per_row", sized(of_.per_line, product.per_row)},
                           "addend",
                           "alpha",
                           "beta",
                           {"transposed_rows", sized(of_.lines, product.transposed_rows)}});
    }

    std::string text(const SparseSystem& system) {
        draft_.listing.use("sparse_solve.cuh");
        return designated(system, {"part",
                                   {"order", sized(of_.lines, system.order)},
                                   {"per_line", sized(of_.per_line, system.per_line)},
                                   {"band", band(system.band)},
                                   "is_before_diagonal",
                                   "has_unit_diagonal",
                                   "lines_are_columns",
                                   "alpha",
                                   "salt"});
    }

    std::string text(const SparseForms& forms) {
        draft_.listing.use("sparse_forms.cuh");
        return designated(forms,
                          {"form", "columns", {"lines", sized(of_.lines, forms.lines)}, "salt"});
    }

    std::string text(const Chirp& chirp) {
        draft_.listing.use("chirp.cuh");
        const auto& [first, second, third] = of_.lengths;
        const std::string lengths =
            formatted("{{{}, {}, {}}}", size_text(first, chirp.lengths[0]),
                      size_text(second, chirp.lengths[1]), size_text(third, chirp.lengths[2]));
        const std::string points =
            size_text(first.times(second).times(third),
                      chirp.lengths[0] * chirp.lengths[1] * chirp.lengths[2]);
        return designated(
            chirp,
            {"is_spectrum",
             "has_real_signal",
             "holds_pairs",
             {"lengths", lengths},
             {"magnitude", chirp.magnitude != 1 ? formatted("sqrt(double({}))", points) : "1"},
             "amplitudes",
             "salt",
             "tolerance"});
    }

    const Array& array_;
    Draft& draft_;
    const DataSizes& of_;
};

} // namespace

std::string declare_values(const Source& content, const Array& array, Draft& draft) {
    return std::visit(
        Overloaded{[&]<class Values>(const Content<Values>& held) {
                       return ValuePrinter(array, draft).declare(held);
                   },
                   [](const OneOf<Pattern, Copied, Generated, UserFormula> auto& /*other*/)
                       -> std::string { throw std::logic_error("an operand holds no Content"); }},
        content);
}

} // namespace culimit
