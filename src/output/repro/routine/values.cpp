#include "output/repro/routine/values.h"

#include "output/repro/routine/generators.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

// Of an element that may be complex.
std::string modulus_text(const Array& array, const Axes& cell) {
    const std::string real = array.read(array.index(cell, 0));
    return array.view.is_complex
               ? formatted("hypot({}, {})", real, array.read(array.index(cell, 1)))
               : formatted("fabs({})", real);
}

// The text of what `compact_cell` gives.
Axes compact_axes(const Agreement& values, const Array& array) {
    const AxisPeriods& periods = values.start.periods;
    const View& view = array.view;
    const auto wrapped = [](const Quantity& position, u64 count, const Divider& period) {
        return count > period.divisor ? position.modulo(period.divisor) : position;
    };
    const auto [rows, columns] = view.row_major
                                     ? std::pair(view.runs.divisor, view.run_length.divisor)
                                     : std::pair(view.run_length.divisor, view.runs.divisor);
    const Axes cell = array.own_cell();
    if (const u64 period = periods.rows.divisor; values.is_triangle) {
        const auto beside = [&](const Quantity& own, const Quantity& other) {
            const Quantity is_past =
                own.over(period).minus(other.over(period)).at_least(0).at_most(1);
            return own.modulo(period).plus(is_past.times(period));
        };
        return {beside(cell.row, cell.column), beside(cell.column, cell.row), cell.batch};
    }
    return {wrapped(cell.row, rows, periods.rows), wrapped(cell.column, columns, periods.columns),
            wrapped(cell.batch, array.buffer.formulas.batch_count, periods.batches)};
}

std::string defined_condition(const DefinedPart& part, const Array& array) {
    const View& view = array.view;
    std::vector<std::string> conditions;
    if (part.rows < (view.row_major ? view.runs : view.run_length).divisor) {
        conditions.push_back(formatted("i < {}", part.rows));
    }
    if (part.columns < (view.row_major ? view.run_length : view.runs).divisor) {
        conditions.push_back(formatted("j < {}", part.columns));
    }
    if (part.has_lower != part.has_upper) {
        conditions.emplace_back(part.has_lower ? "i >= j" : "i <= j");
    }
    return joined(conditions, " && ");
}

ValueText agreement_text(const Agreement& values, const Array& array, const Array& reference) {
    const Axes cell = compact_axes(values, array);
    const std::string expected = values.defined.is_modulus ? modulus_text(reference, cell)
                                                           : reference.read(reference.index(cell));
    ValueText text{.value = expected,
                   .condition = defined_condition(values.defined, array),
                   .found = values.defined.is_modulus ? modulus_text(array, array.own_cell()) : ""};
    if (values.bound != 0 && is_floating(array.buffer.type)) {
        // A run holds each period against its first, and that against the reference.
        const bool repeats = reference.index(cell) != reference.index(array.own_cell());
        text.statements = {formatted("double right = {}", expected)};
        text.value = "right";
        text.tolerance = formatted("{:.3g} * ({:.3g} + fabs(right))",
                                   values.bound * (repeats ? 2 : 1), values.scale);
    }
    return text;
}

template <class Values> std::string unit_text(const Content<Values>& content) {
    return content.view.is_complex
               ? formatted(" * (part ? {} : {})", content.unit.imaginary, content.unit.real)
               : "";
}

// Whether the cell is one of its NaNs. It is empty where it has none.
std::string nan_condition(const Source& source, const Array& array, Draft& draft) {
    const NanCells nans = nans_of(source);
    std::vector<std::string> conditions;
    for (const auto& [variable, place, count] :
         {std::tuple("i", nans.row, array.counts().row),
          std::tuple("j", nans.column, array.counts().column)}) {
        if (place != kNoIndex) {
            conditions.push_back(formatted(
                "{} == {}", variable,
                draft.sizes.text(draft.sizes.of(count.minus(1), static_cast<i64>(place)))));
        }
    }
    return joined(conditions, nans.are_whole_lines ? " || " : " && ");
}

// None for poison.
std::optional<ValueText> content_text(const Source& source, const Array& array, Draft& draft) {
    using Text = std::optional<ValueText>;
    const auto at_cell = [&](std::string_view function) {
        return formatted("{}({}, cell)", function, declare_values(source, array, draft));
    };
    const auto seeded = [&](const Seeded& values) {
        return values.kind == SeededKind::poison ? std::nullopt
                                                 : Text(ValueText{at_cell("seeded_at")});
    };
    return std::visit(
        Overloaded{
            [&](const Content<Seeded>& content) { return seeded(content.values); },
            [&](const Content<Agreement>& content) { return seeded(content.values.start); },
            [&](const Content<Chirp>& content) {
                return content.before_call
                           ? std::nullopt
                           : Text(ValueText{at_cell("chirp_at"),
                                            {},
                                            formatted("{}.tolerance * {}",
                                                      declare_values(source, array, draft),
                                                      at_cell("amplitude_at")),
                                            content.values.holds_pairs
                                                ? at_cell("signal_cell") + ".inside"
                                                : ""});
            },
            [&](const Content<Fused>& content) {
                if (content.before_call) {
                    return starts_as_addend(content.values)
                               ? Text(ValueText{at_cell("stored_addend") + unit_text(content)})
                               : std::nullopt;
                }
                ValueText text{at_cell("fused_at") + ".value" + unit_text(content)};
                if (content.values.errors.relative != 0) {
                    text.tolerance = at_cell("fused_at") + ".error" + unit_text(content);
                }
                if (content.values.part == FusedPart::mask) {
                    text.found =
                        formatted("comparable({}, cell, {})", declare_values(source, array, draft),
                                  array.read(array.index(array.own_cell())));
                }
                return Text(text);
            },
            [&]<class Values>(const Content<Values>& content) {
                if (content.before_call && start_at(content.values, {}) == 0) {
                    return Text();
                }
                ValueText text{at_cell(content.before_call ? "start_at" : "whole_at") +
                               unit_text(content)};
                if (content.is_rounded && !content.before_call) {
                    text.tolerance = formatted("{} * fabs(double({}))",
                                               2 * roundoff_of(array.buffer.type), text.value);
                }
                return Text(text);
            },
            [](const OneOf<Pattern, Copied, Generated, UserFormula> auto& /*other*/) {
                return Text();
            }},
        source);
}

} // namespace

std::optional<ValueText> value_before(const Fill& fill, Draft& draft) {
    const Array& array = draft.array(fill.buffer);
    std::optional<ValueText> text = content_text(fill.source, array, draft);
    const std::string nans = nan_condition(fill.source, array, draft);
    if (text && !nans.empty() && !array.buffer.operand.value().is_written) {
        text->value = formatted("({} ? NAN : {})", nans, text->value);
    }
    return text;
}

ValueText value_after(const Verify& verify, Draft& draft) {
    const Array& array = draft.array(verify.buffer);
    ValueText text = verify.refers_to
                         ? agreement_text(std::get<Content<Agreement>>(verify.expected).values,
                                          array, draft.array(*verify.refers_to))
                         : content_text(verify.expected, array, draft).value();
    text.nan_condition = nan_condition(verify.expected, array, draft);
    return text;
}

} // namespace culimit
