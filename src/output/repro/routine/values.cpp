#include "output/repro/routine/values.h"

#include "output/repro/routine/whole_values.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

CellText first_period(const AxisPeriods& periods, const Array& array) {
    const View& view = array.view;
    const auto wrapped = [](const std::string& position, u64 count, const Divider& period) {
        return count > period.divisor ? formatted("{} % {}", position, period.divisor) : position;
    };
    const auto [rows, columns] = view.row_major
                                     ? std::pair(view.runs.divisor, view.run_length.divisor)
                                     : std::pair(view.run_length.divisor, view.runs.divisor);
    const CellText cell = array.own_cell();
    return {wrapped(cell.row, rows, periods.rows), wrapped(cell.column, columns, periods.columns),
            wrapped(cell.batch, array.buffer.formulas.batch_count, periods.batches)};
}

// Empty where no element is on it.
std::string on_diagonal(const Diagonal& diagonal, const CellText& cell, const Array& array,
                        const Draft& draft) {
    if (diagonal.at != DiagonalAt::full) {
        return diagonal.at == DiagonalAt::band  ? formatted("{} == {}", cell.row, diagonal.row)
               : diagonal.at == DiagonalAt::all ? "true"
                                                : "";
    }
    return diagonal.row == 0
               ? formatted("{} == {}", cell.row, cell.column)
               : formatted("{0} < {1} && {2} == ({0} + {3}) % {1}", cell.column,
                           as_factor(draft.sizes.text(array.buffer.formulas.rows,
                                                      static_cast<i64>(diagonal.count))),
                           cell.row, diagonal.row);
}

std::optional<ValueText> seeded_text(const Seeded& values, const Array& array, Draft& draft) {
    if (values.kind == SeededKind::poison) {
        return std::nullopt;
    }
    draft.listing.use("routine_reals.h");
    const CellText cell = first_period(values.periods, array);
    const Formula& rows = array.buffer.formulas.rows;
    ValueText text{
        .statements = {formatted("auto r = bits({:#x}, {}, {}, {}{})", values.salt, cell.row,
                                 cell.column, cell.batch, array.view.is_complex ? ", part" : "")}};
    if (values.kind == SeededKind::pivot) {
        text.value = formatted("i + from_1_to({} - i, r)",
                               draft.sizes.text(rows, static_cast<i64>(values.largest)));
        return text;
    }
    text.value =
        values.kind == SeededKind::whole
            ? formatted("sign(r) * from_1_to({}, r)", values.largest)
            : product_of(formatted("{}", values.largest), "sign(r)") + " * (1 + fraction(r)) / 2";
    const Diagonal& diagonal = values.diagonal;
    if (const std::string condition = on_diagonal(diagonal, cell, array, draft);
        !condition.empty() && (diagonal.least != 0 || array.view.is_complex)) {
        std::string real = diagonal.least == 0
                               ? text.value
                               : sum_of({formatted("{}", diagonal.least),
                                         product_of(formatted("{}", diagonal.step), cell.column),
                                         formatted("{} * fraction(r)", diagonal.spread)});
        real = array.view.is_complex ? formatted("(part ? 0 : {})", real) : real;
        text.value = diagonal.at == DiagonalAt::all
                         ? real
                         : formatted("{} ? {} : {}", condition, real, text.value);
    }
    if (values.first_row != 0) {
        text.value = formatted("{} < {} ? 0 : {}", cell.row, values.first_row, text.value);
    }
    if (const u64 count =
            array.view.row_major ? array.view.runs.divisor : array.view.run_length.divisor;
        values.end_row < count) {
        text.value = formatted("{} >= {} - {} ? 0 : {}", cell.row, array.counts().row,
                               count - values.end_row, text.value);
    }
    return text;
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
    const CellText cell = first_period(values.start.periods, array);
    const std::string expected = values.defined.is_modulus ? modulus_text(reference, cell)
                                                           : reference.read(reference.index(cell));
    ValueText text{.value = expected,
                   .condition = defined_condition(values.defined, array),
                   .is_modulus = values.defined.is_modulus};
    if (values.bound != 0 && is_floating(array.buffer.type)) {
        // A run holds each period against its first, and that against the reference.
        const bool repeats = cell.row.size() + cell.column.size() + cell.batch.size() > 3;
        text.statements = {formatted("double right = {}", expected)};
        text.value = "right";
        text.tolerance = formatted("{:.3g} * ({:.3g} + fabs(right))",
                                   values.bound * (repeats ? 2 : 1), values.scale);
    }
    return text;
}

ValueText chirp_text(const Chirp& values, const Array& array, Draft& draft) {
    draft.listing.use("routine_chirp.h");
    const auto length = [&](std::string_view name, std::size_t axis) {
        return draft.sizes.text(name, static_cast<i64>(values.lengths[axis]));
    };
    const CellText cell = array.own_cell();
    const std::string row = values.holds_pairs ? "2 * i + part" : cell.row;
    const std::string call = formatted(
        "chirp({}, {}, {}, {}, {}, {}, {}, {}", values.is_spectrum, length("n", 0), length("n2", 1),
        length("n3", 2), sum_of({formatted("{:#x}", values.salt), cell.batch}), row, cell.column,
        array.view.is_complex && !values.holds_pairs ? "part" : "0");
    const std::string points =
        product_of(product_of(length("n", 0), length("n2", 1)), length("n3", 2));
    // The spectrum of a real signal is the mean of X[k] and the conjugate of X[-k].
    return {"size * " + (values.is_spectrum && values.has_real_signal
                             ? formatted("(({0}) + (1 - 2 * part) * {0}, -1)) / 2)", call)
                             : call + ")"),
            {"double size = " +
             product_of(values.magnitude != 1 ? formatted("sqrt(double({}))", points) : "1",
                        sum_of({"1", periodic_text(values.amplitudes, cell.batch)}))},
            formatted("{:.3g} * size", values.tolerance),
            values.holds_pairs ? formatted("{} < {}", row, length("n", 0)) : ""};
}

ValueText in_units(ValueText text, const ComplexUnit& unit, const Array& array) {
    if (array.view.is_complex) {
        text.value = product_of(text.value, formatted("part ? {} : {}", unit.imaginary, unit.real));
    }
    return text;
}

// None for poison.
std::optional<ValueText> content_text(const Source& source, const Array& array,
                                      std::optional<BufferId> other, Draft& draft) {
    using Text = std::optional<ValueText>;
    return std::visit(
        Overloaded{[&](const Content<Seeded>& content) {
                       return seeded_text(content.values, array, draft);
                   },
                   [&](const Content<Agreement>& content) -> Text {
                       return other ? agreement_text(content.values, array, draft.array(*other))
                                    : seeded_text(content.values.start, array, draft);
                   },
                   [&](const Content<Chirp>& content) {
                       return content.before_call ? std::nullopt
                                                  : Text(chirp_text(content.values, array, draft));
                   },
                   [&]<class Values>(const Content<Values>& content) -> Text {
                       if (!content.before_call) {
                           return in_units(whole_text(content.values, array, draft), content.unit,
                                           array);
                       }
                       if constexpr (requires { content.values.addend; }) {
                           if (start_at(content.values, {}) != 0) {
                               return in_units({addend_text(content.values.addend, array, draft)},
                                               content.unit, array);
                           }
                       }
                       return std::nullopt;
                   },
                   [](const auto& /*other*/) -> Text {
                       throw std::logic_error("an operand holds no Content");
                   }},
        source);
}

} // namespace

std::optional<ValueText> value_before(const Fill& fill, Draft& draft) {
    return content_text(fill.source, draft.array(fill.buffer), std::nullopt, draft);
}

ValueText value_after(const Verify& verify, Draft& draft) {
    return content_text(verify.expected, draft.array(verify.buffer), verify.refers_to, draft)
        .value();
}

std::string modulus_text(const Array& array, const CellText& cell) {
    const std::string real = array.read(array.index(cell, "0"));
    return array.view.is_complex
               ? formatted("hypot({}, {})", real, array.read(array.index(cell, "1")))
               : formatted("fabs({})", real);
}

} // namespace culimit
