#include "worker/checks/evidence.h"

#include "model/data/boundary.h"
#include "support/overloaded.h"

#include <cstring>

namespace culimit {
namespace {

std::string place_of(const View& view, i64 index) {
    const Cell cell = cell_at(view, index);
    if (!cell.inside) {
        return "a gap between strides";
    }
    const std::string batch = cell.batch != 0 ? " of batch " + with_commas(cell.batch) : "";
    const std::string in_matrix =
        formatted("row {}, column {}", with_commas(cell.row), with_commas(cell.column));
    if (!view.is_complex) {
        return in_matrix + batch;
    }
    const bool is_vector =
        view.packing.order == 0 && (view.row_major ? view.run_length : view.runs).divisor == 1;
    return formatted("the {} part of {}{}", cell.imaginary ? "imaginary" : "real",
                     is_vector ? with_commas(cell.row) : in_matrix, batch);
}

std::string place_of(const Copied& copied, i64 byte) {
    const RowPlace place = row_place(copied, byte);
    return place.left == 0 ? "outside the rows to be written"
                           : formatted("byte {} of row {}", with_commas(copied.width - place.left),
                                       with_commas((static_cast<u64>(byte) - copied.to_offset) /
                                                   copied.to_pitch.divisor));
}

std::string place_of(const std::vector<u64>& shape, i64 index) {
    std::vector<std::string> positions;
    auto rest = static_cast<u64>(index);
    for (auto axis = shape.rbegin(); axis != shape.rend(); rest /= *axis++) {
        positions.insert(positions.begin(), with_commas(rest % *axis));
    }
    return shape.size() < 2    ? ""
           : shape.size() == 2 ? formatted("row {}, column {}", positions[0], positions[1])
                               : formatted("position [{}]", joined(positions, "]["));
}

// As the rules of kernels/formula.cuh have it.
bool meets_formula(const Check& check, const Tolerance& tolerance, u64 expected, u64 actual) {
    const ElementType type = check.buffer->type;
    if (check.region == Region::input) {
        return actual == expected;
    }
    if (is_floating(type)) {
        return is_near(tolerance, value_of(type, expected), value_of(type, actual));
    }
    const bool is_poison = (expected ^ actual) == u64{1} << (8 * size_of(type) - 1);
    return !is_poison &&
           is_near_integer(tolerance, integer_value(type, expected), integer_value(type, actual));
}

template <class Data>
ElementCheck compare_on_host(const Data& content, i64 index, u64 actual, Device& device) {
    if constexpr (std::is_same_v<Data, Content<Agreement>> || std::is_same_v<Data, Generated>) {
        return compare_element(content, index, actual, [&](u64 address, u32 bytes) {
            u64 bits = 0;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the content holds it as a number.
            device.read(&bits, reinterpret_cast<const u8*>(address), bytes);
            return bits;
        });
    } else {
        return compare_element(content, index, actual);
    }
}

// A sample of the element, if it is wrong. `listed` is what a user's formula expects there.
std::optional<Sample> judge_element(const Check& check, i64 index, u64 actual, u64 listed,
                                    Device& device) {
    const ElementType type = check.buffer->type;
    const u64 size = size_of(type);
    const auto unless = [&](bool is_right, u64 expected, std::string place) {
        return is_right ? std::nullopt
                        : std::optional(sample_of(type, index, expected, actual, std::move(place)));
    };
    return std::visit(
        Overloaded{[&]<class Values>(const Content<Values>& content) {
                       const ElementCheck seen = compare_on_host(content, index, actual, device);
                       return unless(seen.is_right, seen.expected,
                                     seen.is_right ? "" : place_of(content.view, index));
                   },
                   [&](const UserFormula& formula) {
                       return unless(meets_formula(check, formula.tolerance, listed, actual),
                                     listed, place_of(check.buffer->shape, index));
                   },
                   [&](const Generated& data) {
                       const ElementCheck seen = compare_on_host(data, index, actual, device);
                       std::optional<Sample> wrong = unless(seen.is_right, seen.expected,
                                                            place_of(check.buffer->shape, index));
                       if (wrong && data.demand == Demand::written) {
                           wrong->expected = "anything";
                           wrong->expected_value = "but the poison";
                       }
                       return wrong;
                   },
                   [&](const Copied& copied) {
                       const u64 expected = pattern_element(copied, index, size);
                       return unless(actual == expected, expected, place_of(copied, index));
                   },
                   [&](const Pattern& pattern) {
                       const u64 expected = pattern_element(pattern, index, size);
                       return unless(actual == expected, expected, {});
                   }},
        check.target.source);
}

bool is_in_gap(const Check& check, i64 index) {
    if (const Copied* const copied = std::get_if<Copied>(&check.target.source)) {
        return row_place(*copied, index).left == 0;
    }
    const View* const view = view_of(check.target.source);
    return view != nullptr && !cell_at(*view, index).inside;
}

// In a ring, a gap may hold another element.
bool is_unchecked(const Check& check, i64 index) {
    const View* const view = view_of(check.target.source);
    return view != nullptr && view->skips_gaps && is_in_gap(check, index);
}

i64 index_in(const Check& check, i64 position) {
    const View* const view = view_of(check.target.source);
    return view != nullptr ? index_at(*view, position) : position;
}

// Appends the elements of [first, end) that the host finds wrong in `bytes`, which is their copy.
void judge_elements(const Check& check, i64 first, i64 end, const u8* bytes, Checker& checker,
                    std::vector<Sample>& samples) {
    const u64 size = size_of(check.buffer->type);
    const std::vector<u64> listed =
        std::holds_alternative<UserFormula>(check.target.source)
            ? checker.list_expected(
                  {span_of(check.target.span.origin, first, end, size), check.target.source})
            : std::vector<u64>(static_cast<u64>(end - first));
    for (i64 index = first; index < end && samples.size() < kMostSamples; ++index) {
        u64 actual = 0;
        const auto at = static_cast<u64>(index - first);
        std::memcpy(&actual, &bytes[at * size], size);
        if (std::optional<Sample> wrong =
                judge_element(check, index, actual, listed[at], checker.device());
            wrong && !is_unchecked(check, index)) {
            samples.push_back(std::move(*wrong));
        }
    }
}

Observation located(const Check& check, u64 mismatches, i64 first_bad, i64 last_bad) {
    return {.outcome = check.region == Region::zone || is_in_gap(check, first_bad)
                           ? Outcome::out_of_bounds
                           : Outcome::wrong_result,
            .check = check.kind,
            .buffer = check.buffer->name,
            .mismatches = mismatches,
            .first_bad = first_bad,
            .last_bad = last_bad,
            .boundary =
                nearest_boundary(first_bad, check.buffer->capacity(), size_of(check.buffer->type))};
}

std::string describe_damage(const Check& check, const Tally& tally) {
    const std::string& name = check.buffer->name;
    if (check.region == Region::zone) {
        return formatted("buffer '{}' was overrun: {} written {} its {}", name,
                         counted(tally.mismatches, "element"),
                         check.target.span.first < 0 ? "before the start of" : "past the end of",
                         with_commas(check.buffer->capacity()));
    }
    const std::string share =
        formatted("{} of {}", with_commas(tally.mismatches), counted(tally.count, "element"));
    if (check.region == Region::input) {
        return formatted("{} of the input '{}' changed", share, name);
    }
    if (std::holds_alternative<Content<Agreement>>(check.target.source) && tally.unwritten == 0) {
        return formatted("{} of '{}' not as in {}", share, name, check.reference);
    }
    if (check.is_of_small_run) {
        return formatted(
            "every period of '{}' is alike, but the first has {} not as in the same call with {}",
            name, share, check.reference);
    }
    if (check.kind == CheckKind::reference || check.kind == CheckKind::repeats) {
        return formatted(
            "{} of '{}' not as in {}{}", share, name,
            check.kind == CheckKind::reference
                ? std::string(check.reference)
                : formatted("its first {} rows{}", kRowPeriod,
                            tally.mismatches > tally.count / 2 ? ", which may be the wrong ones"
                                                               : ""),
            tally.unwritten == 0
                ? ""
                : formatted(", {} of them left as they were filled", with_commas(tally.unwritten)));
    }
    const std::string how = tally.unwritten == tally.mismatches ? "left unwritten"
                            : tally.unwritten == 0              ? "written wrongly"
                                                   : formatted("wrong, {} of them left unwritten",
                                                               with_commas(tally.unwritten));
    return formatted("{} of '{}' {}", share, name, how);
}

std::optional<Observation> read_back(const Check& check, Checker& checker) {
    const u64 size = size_of(check.buffer->type);
    std::vector<i64> indices =
        boundary_indices(static_cast<u64>(index_in(check, check.target.span.end - 1) + 1), size);
    std::erase_if(indices, [&](i64 index) { return is_unchecked(check, index); });
    std::vector<u8> bytes(indices.size() * size);
    std::vector<Transfer> pieces;
    for (std::size_t at = 0; at < indices.size(); ++at) {
        if (at != 0 && indices[at] == indices[at - 1] + 1) {
            pieces.back().width += size;
        } else {
            pieces.push_back({&bytes[at * size],
                              check.target.span.origin + indices[at] * static_cast<i64>(size),
                              size});
        }
    }
    checker.device().read_each(pieces);
    std::vector<Sample> samples;
    for (std::size_t at = 0; at < indices.size(); ++at) {
        judge_elements(check, indices[at], indices[at] + 1, &bytes[at * size], checker, samples);
    }
    if (samples.empty()) {
        return std::nullopt;
    }
    Observation seen = located(check, samples.size(), samples.front().index, samples.back().index);
    seen.reason = formatted(
        "the host read element {} ({}) of '{}' back wrong although the device's checker had passed "
        "it, so the checker or the copy is at fault too, and more may be wrong",
        with_commas(samples.front().index), seen.boundary, seen.buffer);
    seen.samples = std::move(samples);
    return seen;
}

} // namespace

std::string bits_text(ElementType type, u64 bits) {
    return formatted("0x{:0{}x}", bits, 2 * size_of(type));
}

Sample sample_of(ElementType type, i64 index, u64 expected, u64 actual, std::string place) {
    return {index,
            bits_text(type, expected),
            bits_text(type, actual),
            value_text(type, expected),
            value_text(type, actual),
            std::move(place)};
}

bool would_pass(const Check& check, i64 index, u64 actual, u64 listed, Device& device) {
    return !judge_element(check, index, actual, listed, device);
}

std::optional<Observation> examine(const Check& check, const Tally& tally, Checker& checker) {
    if (tally.mismatches == 0) {
        return check.region == Region::output ? read_back(check, checker) : std::nullopt;
    }
    if (check.region == Region::net) {
        return Observation{
            .outcome = Outcome::out_of_bounds,
            .reason =
                formatted("the guard 'net' caught writes outside the buffers, in {} of 8 bytes",
                          counted(tally.mismatches, "word"))};
    }
    const Span& span = check.target.span;
    const auto [first, last] = bad_range(tally, span.first, span.end);
    if (first < span.first || first > last || last >= span.end) {
        throw CheckerFailed(
            formatted("the checker reported mismatches outside '{}'", check.buffer->name));
    }
    const i64 first_bad = index_in(check, first);
    const i64 last_bad = index_in(check, last);
    Observation seen = located(check, tally.mismatches, first_bad, last_bad);
    if (check.region == Region::output) {
        seen.unwritten = tally.unwritten;
    }
    seen.reason = formatted("{}; the first is at index {} ({})", describe_damage(check, tally),
                            with_commas(first_bad), seen.boundary);
    const i64 end = std::min(last_bad + 1, first_bad + kMostListed);
    const u64 size = size_of(check.buffer->type);
    std::vector<u8> bytes(static_cast<u64>(end - first_bad) * size);
    checker.device().read(bytes.data(), span.origin + first_bad * static_cast<i64>(size),
                          bytes.size());
    judge_elements(check, first_bad, end, bytes.data(), checker, seen.samples);
    if (seen.samples.empty() || seen.samples.front().index != first_bad) {
        seen.reason += ". The host then read that element back right, so it was the checker's read "
                       "that went wrong";
    } else if (!seen.samples.front().place.empty()) {
        seen.reason += ", which is " + seen.samples.front().place;
    }
    return seen;
}

} // namespace culimit
