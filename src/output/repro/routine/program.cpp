#include "output/repro/routine/program.h"

#include "output/repro/inlined_files.h"
#include "output/repro/routine/merge.h"
#include "output/repro/routine/statements.h"
#include "support/cpp_tokens.h"

#include <sstream>

namespace culimit {
namespace {

constexpr i64 kMostReproducerLines = 120;

enum class LeftOutLines { none, blanks, comments };

// Each has a width of lines.
constexpr auto kLayouts =
    std::to_array<std::pair<std::size_t, LeftOutLines>>({{120, LeftOutLines::none},
                                                         {120, LeftOutLines::blanks},
                                                         {160, LeftOutLines::blanks},
                                                         {240, LeftOutLines::comments}});

// Where an offset that wrapped in 32 bits can land, if the operand has one.
std::optional<Margin> margin_of(const Buffer& buffer, bool has_neighbour) {
    constexpr u64 kWrap = u64{1} << 31;
    // With more, a reproducer would not fit most GPUs.
    constexpr u64 kLargestMargin = 16 * kGiB;
    // Some kernels work out an offset 32 columns ahead.
    constexpr u64 kNarrowestThatWraps = kWrap / 32;
    const OperandLayout& layout = buffer.operand.value();
    const u64 elements = layout.shape.extent();
    const auto is_just_past = [&](u64 boundary) {
        return elements >= boundary && elements < boundary + boundary / 64;
    };
    const bool has_gaps = layout.shape.elements_in_use() < elements / 2;
    // Where nearly 2^32 elements were right, the offset has no sign, unless half of it wraps too.
    const bool is_unsigned = has_neighbour && is_just_past(2 * kWrap) &&
                             std::ranges::none_of(layout.spacings, [](const Spacing& one) {
                                 return one.steps != 0 && one.steps % 2 == 0;
                             });
    if (elements < (has_gaps ? kNarrowestThatWraps : kWrap) || is_unsigned) {
        return std::nullopt;
    }
    const u64 reach = is_just_past(kWrap) ? kWrap : 2 * kWrap;
    return Margin{std::min(reach * layout.element_bytes, kLargestMargin) / size_of(buffer.type),
                  elements < kWrap};
}

Precautions precautions_for(const RoutineRequest& request) {
    const Plan& plan = request.failing.plan;
    const Observation& seen = request.seen;
    Precautions precautions;
    u64 widest_output = 0;
    const bool is_silent =
        seen.outcome == Outcome::wrong_result || seen.outcome == Outcome::out_of_bounds;
    for (const Buffer& buffer : plan.operands()) {
        if (const std::optional<Margin> margin = margin_of(buffer, request.neighbour.has_value());
            margin && plan.guard == Guard::net && is_silent) {
            precautions.margins.emplace_back(buffer.name, *margin);
        }
        const OperandLayout& layout = buffer.operand.value();
        const bool is_named = buffer.name == seen.buffer;
        if (is_named && !layout.is_written) {
            precautions.checked_input = buffer.name;
        }
        const bool has_strayed =
            seen.outcome == Outcome::out_of_bounds ||
            (is_named && seen.first_bad && !cell_at(layout.shape.view, *seen.first_bad).inside);
        // A write into the net does not tell whose it was.
        if (has_strayed && (is_named || (layout.is_written && buffer.bytes > widest_output))) {
            precautions.watched_output = buffer.name;
            widest_output = is_named ? kLargestSize : buffer.bytes;
        }
    }
    return precautions;
}

std::string without_lines(const std::string& source, LeftOutLines left_out) {
    std::istringstream lines(source);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        const bool is_left_out =
            line.empty() ? left_out != LeftOutLines::none
                         : left_out == LeftOutLines::comments && trimmed(line).starts_with("//");
        kept += is_left_out ? "" : line + '\n';
    }
    return kept;
}

class RoutineProgram {
public:
    explicit RoutineProgram(const RoutineRequest& request)
        : request_(request), precautions_(precautions_for(request)),
          sizes_(request.routine, request.failing.params), draft_(request.failing.plan, sizes_) {
        draft_.listing.use("routine_harness.h");
        draft_statements(draft_, precautions_);
        body_ = draft_.lines;
        if (request.neighbour) {
            take_neighbour(*request.neighbour);
        }
        sort_sizes();
    }

    Reproducer print() const {
        Reproducer made{.nvcc_arguments = {"-std=c++17", architecture_option(request_.architecture),
                                           "--extended-lambda", "repro.cu", "-o", "repro"},
                        .has_neighbour = !varied_.empty()};
        for (const std::string_view library : draft_.listing.libraries) {
            made.nvcc_arguments.push_back(formatted("-l{}", library));
        }
        // The few calls that need too many lines lose the blank ones, then get wider ones, and at
        // last lose their comments.
        for (const auto& [width, left_out] : kLayouts) {
            made.source =
                header_comment(request_.title, made) +
                without_lines(formatted("{}\n{}{}{}", includes(), constants(width),
                                        inlined_files(draft_.listing.files), functions(width)),
                              left_out);
            if (std::ranges::count(made.source, '\n') <= kMostReproducerLines) {
                break;
            }
        }
        return made;
    }

private:
    struct Varied {
        std::string name;
        i64 right;
        i64 wrong;
    };

    void take_neighbour(const RoutineCase& neighbour) {
        const Sizes theirs(request_.routine, neighbour.params);
        const Named<i64> their_sizes = theirs.named();
        std::vector<Varied> varied;
        for (const auto& [name, value] : request_.failing.params) {
            const Scalar* const other = find_named(neighbour.params, name);
            if (other != nullptr && *other == value) {
                continue;
            }
            const Named<i64> our_sizes = sizes_.named();
            if (find_named(our_sizes, name) == nullptr ||
                find_named(their_sizes, name) == nullptr) {
                // It is in the statements as a number or a constant, if at all.
                continue;
            }
            if (const auto formula = sizes_.default_text(name);
                !formula || formula != theirs.default_text(name)) {
                varied.push_back({name, std::get<i64>(*other), std::get<i64>(value)});
            }
        }
        if (varied.empty()) {
            return;
        }
        Draft other(neighbour.plan, theirs);
        draft_statements(other, precautions_);
        // Both calls take the failing one's data, so its functions must have the same names.
        const auto merged = merged_statements(draft_.lines, other.lines,
                                              formatted("{0} == wrong_{0}", varied.front().name));
        if (merged && std::ranges::equal(draft_.function_names, other.function_names, {},
                                         &std::pair<std::string, std::string>::second,
                                         &std::pair<std::string, std::string>::second)) {
            body_ = *merged;
            varied_ = std::move(varied);
            add_missing(draft_.listing.files, other.listing.files);
        }
    }

    // Those that the statements use: constants, and those that follow from others. A default names
    // only the parameters before it.
    void sort_sizes() {
        std::string users = joined(body_, "\n");
        Named<i64> last_first = sizes_.named();
        std::ranges::reverse(last_first);
        for (const auto& [name, value] : last_first) {
            if (!mentions(users, name) || contains(names_of_each(varied_), name)) {
                continue;
            }
            if (const std::optional<std::string> formula = sizes_.default_text(name)) {
                derived_.insert(derived_.begin(), formatted("{} = {}", name, *formula));
                users += '\n' + *formula;
            } else {
                fixed_.insert(fixed_.begin(), formatted("{} = {}", name, value));
            }
        }
    }

    std::string includes() const {
        std::vector<std::string> headers{"cstdint", "cstdio", "vector"};
        add_missing(headers, draft_.listing.headers);
        return formatted("#include <{}>\n", joined(headers, ">\n#include <"));
    }

    std::string constants(std::size_t width) const {
        std::string text =
            fixed_.empty()
                ? ""
                : broken_lines(formatted("constexpr int64_t {};", joined(fixed_, ", ")), 0, width);
        for (const auto& [name, right, wrong] : varied_) {
            text += formatted("constexpr int64_t right_{0} = {1}, wrong_{0} = {2};\n", name, right,
                              wrong);
        }
        std::vector<std::string> margins;
        for (const auto& [name, margin] : precautions_.margins) {
            margins.push_back(
                formatted("{}_margin = 1L << {}", name, std::countr_zero(margin.places)));
        }
        if (!margins.empty()) {
            text +=
                "// A wrapped offset lands in this spare memory beside an array. With 0, it may be "
                "an illegal address.\n" +
                broken_lines(formatted("constexpr int64_t {};", joined(margins, ", ")), 0, width);
        }
        return text;
    }

    // For each varied size, with its name in place of the {0}.
    std::string each_varied(std::string_view pattern) const {
        std::vector<std::string> texts;
        for (const Varied& one : varied_) {
            texts.push_back(replaced(std::string(pattern), "{0}", one.name));
        }
        return joined(texts, ", ");
    }

    std::string functions(std::size_t width) const {
        std::string text;
        const auto add = [&](std::string_view line, std::size_t depth) {
            text += broken_lines(line, depth, width);
        };
        for (const std::string& line : draft_.functions) {
            const std::string statement = trimmed(line);
            add(statement, statement.size() < line.size() ? 1 : 0);
        }
        text += formatted("{}bool is_right({}) {{\n", text.empty() ? "" : "\n",
                          each_varied("int64_t {0}"));
        if (!varied_.empty()) {
            add(formatted("printf(\"{}:\\n\", {});", each_varied("{0} = %ld"), each_varied("{0}")),
                1);
        }
        if (!derived_.empty()) {
            add(formatted("const int64_t {};", joined(derived_, ", ")), 1);
        }
        for (const std::string& line : body_) {
            add(line, 1);
        }
        return text + formatted(R"(    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}}

int main() {{
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {{0, 1, 2}}) SETUP({0}GetProperty(libraryPropertyType(part), &version[part]));
    printf("{0} %d.%d.%d\n", version[0], version[1], version[2]);
    return {1}is_right({2}) ? 0 : 1;
}}
)",
                                draft_.listing.libraries.front(),
                                varied_.empty()
                                    ? ""
                                    : formatted("!is_right({}) ? 2 : ", each_varied("right_{0}")),
                                each_varied("wrong_{0}"));
    }

    const RoutineRequest& request_;
    Precautions precautions_;
    Sizes sizes_;
    Draft draft_;
    std::vector<std::string> body_;
    // The sizes in which the neighbour differs. With none, it is not run.
    std::vector<Varied> varied_;
    // Declarators.
    std::vector<std::string> fixed_;
    std::vector<std::string> derived_;
};

} // namespace

Reproducer print_routine_reproducer(const RoutineRequest& request) {
    return RoutineProgram(request).print();
}

} // namespace culimit
