#include "output/repro/formulas.h"

#include <span>

namespace culimit {
namespace {

constexpr std::string_view kScramble =
    R"(__device__ size_t scramble(size_t x) { return x *= 0x9e3779b97f4a7c15, x ^ x >> 32; }
)";

std::string digit_text(const Cycle& cycle, const std::string& position) {
    return cycle.length.divisor == 1
               ? "0"
               : formatted("({} + {}) % {}", position, cycle.phase, cycle.length.divisor);
}

struct FormulaPrinter {
    const Content& content;
    bool batched;

    std::string in_batch(const std::string& line) const {
        return batched ? line + " + batch" : line;
    }
    std::string rank(const std::string& term) const {
        return "1 + " + digit_text(content.terms.ranks, term);
    }
    std::string start() const {
        return "1 + " + digit_text(content.starts, in_batch("row + 2 * column"));
    }

    std::string sparse_column(const std::string& entry) const {
        return formatted("{} + {} * {} - row % {}", content.first_band + content.band.divisor - 1,
                         entry, content.band.divisor, content.band.divisor);
    }

    std::vector<std::string> operand() const {
        const std::string digit = digit_text(content.rows, in_batch("row"));
        std::vector<std::string> lines;
        if (content.peak_row != kNoIndex) {
            lines.push_back(
                formatted("if (row == {}) return {};", content.peak_row, content.alpha));
        }
        lines.push_back(
            content.terms.stratum_bits != 0
                ? formatted("return rank(column) != 0 ? {} + rank(column) : 0;", digit)
                : formatted("return {}{};", digit == "0" ? "" : digit + " + ", rank("column")));
        return lines;
    }

    std::vector<std::string> product() const {
        std::vector<std::string> lines{formatted("const double a = {}, b = {};",
                                                 digit_text(content.rows, in_batch("row")),
                                                 digit_text(content.columns, in_batch("column")))};
        const RankSums& ranks = content.ranks;
        if (content.formula == Formula::sparse_product) {
            lines.insert(lines.end(),
                         {"double sum = 0;",
                          formatted("for (size_t entry = 0; entry < {}; ++entry)", content.per_row),
                          formatted("    sum += (a + {}) * (b + {});", rank("entry"),
                                    rank(sparse_column("entry"))),
                          "return sum;"});
            return lines;
        }
        lines.push_back(formatted(
            "// The sum of (a + r)(b + r) over {}, where the r sum to {}, and their squares to {}.",
            counted(ranks.count, "term"), ranks.sum, ranks.square_sum));
        const std::string sum =
            formatted("{} * a * b + {} * (a + b) + {}", ranks.count, ranks.sum, ranks.square_sum);
        lines.push_back(formatted(
            "return {}{};", content.alpha == 1 ? sum : formatted("{} * ({})", content.alpha, sum),
            content.beta == 0 ? "" : formatted(" + {}.0 * ({})", content.beta, start())));
        return lines;
    }

    std::vector<std::string> wave() const {
        const u64 n = content.view.run_length / 2;
        const bool is_signal = content.formula == Formula::signal;
        return {is_signal ? "// exp(i pi t (t + c) / n)"
                          : "// Its transform: sqrt(n) exp(i pi (n - (c - 2t)^2) / 4n)",
                formatted("const __int128 n = {}, t = row / 2, c = n % 2 + 2 * "
                          "__umul64hi(scramble({}UL{}), n);",
                          n, content.terms.salt, batched ? " + batch" : ""),
                is_signal ? "const double angle = double(long(t * (t + c) % (2 * n))) / long(n);"
                          : "const double angle = double(long((n - (c - 2 * t) * (c - 2 * t)) % (8 "
                            "* n))) / long(4 * n);",
                formatted("return {:.17g} * (1 + {}) * (row % 2 ? sinpi(angle) : cospi(angle));",
                          content.magnitude, digit_text(content.rows, batched ? "batch" : "0"))};
    }

    std::vector<std::string> body() const {
        if (content.before_call) {
            const bool is_scaled = content.formula == Formula::product && content.beta != 0;
            return {is_scaled ? formatted("return {};", start())
                              : formatted("return {};  // poison", is_wave(content)    ? "nan(\"\")"
                                                                   : content.alpha > 0 ? "-1"
                                                                                       : "1")};
        }
        if (content.formula == Formula::ramp || content.formula == Formula::sparse_columns) {
            return {formatted("return {};",
                              content.formula == Formula::ramp
                                  ? formatted("{} * row + {}", content.alpha, content.beta)
                                  : sparse_column("column"))};
        }
        return content.formula == Formula::operand ? operand()
               : is_wave(content)                  ? wave()
                                                   : product();
    }
};

// Only those of row, column and batch that the body uses.
std::string position_line(const View& view, bool batched, const std::string& body) {
    const std::string run =
        view.stride.divisor == 1 ? "i" : formatted("i / {}", view.stride.divisor);
    const std::string stored = batched ? formatted("{} % {}", run, view.runs.divisor) : run;
    const std::string in_matrix =
        view.reversed ? formatted("{} - {}", view.runs.divisor - 1, stored) : stored;
    const std::string in_run =
        view.run_length == 1 ? "0" : formatted("i % {}", view.stride.divisor);
    std::vector<std::string> parts;
    for (const auto& [name, value] :
         {std::pair("row", view.row_major ? in_matrix : in_run),
          std::pair("column", view.row_major ? in_run : in_matrix),
          std::pair("batch", formatted("{} / {}", run, view.runs.divisor))}) {
        if (body.find(name) != std::string::npos) {
            parts.push_back(formatted("{} = {}", name, value));
        }
    }
    return parts.empty() ? "" : formatted("const size_t {};", joined(parts, ", "));
}

std::string rank_function(const Terms& terms) {
    std::vector<std::string> landmarks;
    for (const u64 landmark : std::span(terms.landmarks, terms.landmark_count)) {
        landmarks.push_back(std::to_string(landmark));
    }
    return formatted(
        R"({0}// So that the sums stay exact, only some terms are not 0: these, and one in each 2^{1}.
__device__ size_t rank(size_t term) {{
    const size_t landmarks[] = {{{2}}}, stratum = term >> {1};
    for (size_t landmark : landmarks) if (term == landmark) return 1 + {3};
    const bool chosen = (term ^ scramble(scramble(stratum + {4}UL))) % (1UL << {1}) == 0;
    return chosen && stratum < {5} ? 1 + {6} : 0;
}}
)",
        kScramble, terms.stratum_bits, joined(landmarks, ", "), digit_text(terms.ranks, "term"),
        terms.salt, terms.strata, digit_text(terms.ranks, "stratum"));
}

} // namespace

std::string pattern_literal(const Pattern& pattern) {
    return formatted("Pattern{{{:#x}, {:#x}, {:#x}, {:#x}, {}, {:#x}}}", pattern.salt, pattern.keep,
                     pattern.addend_salt, pattern.addend_keep, pattern.shift, pattern.flip);
}

std::string value_lambda(const Source& source, ElementType type, u64 count) {
    if (const Pattern* const pattern = std::get_if<Pattern>(&source)) {
        return formatted("[] __host__ __device__ (size_t i) {{\n        return pattern_element({}, "
                         "i, {});\n    }}",
                         pattern_literal(*pattern), size_of(type));
    }
    const auto& content = std::get<Content>(source);
    const View& view = content.view;
    const bool batched = (count - 1) / view.stride.divisor >= view.runs.divisor;
    std::vector<std::string> lines = FormulaPrinter{content, batched}.body();
    if (const std::string position = position_line(view, batched, joined(lines, " "));
        !position.empty()) {
        lines.insert(lines.begin(), position);
    }
    if (view.stride.divisor > view.run_length && count > view.run_length) {
        lines.insert(lines.begin(),
                     formatted("if (i % {} >= {}) return -77;  // a gap between strides",
                               view.stride.divisor, view.run_length));
    }
    return formatted("[] __device__ (size_t i) -> double {{\n        {}\n    }}",
                     joined(lines, "\n        "));
}

std::string formula_helpers(const Plan& plan) {
    const auto& content = std::get<Content>(plan.all<Fill>().front()->source);
    if (is_wave(content)) {
        const auto& spectrum = std::get<Content>(plan.all<Fill>().back()->source);
        return formatted("constexpr double kErrorBound = {:.3g};\n{}",
                         spectrum.tolerance * spectrum.magnitude *
                             static_cast<double>(spectrum.rows.length.divisor),
                         kScramble);
    }
    std::string text = "template <class T> __device__ double number(T value) { return value; }\n";
    if (const ElementType type = plan.buffers.front().type; size_of(type) == 2) {
        text += formatted("__device__ double number({} value) {{ return float(value); }}\n",
                          type_in_source(type));
    }
    return content.terms.stratum_bits != 0 ? text + rank_function(content.terms) : text;
}

} // namespace culimit
