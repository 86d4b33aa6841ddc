#include "output/formats/exposure_text.h"

#include <span>

namespace culimit {
namespace {

std::string sizes_text(const ExposedCall& call, std::size_t most) {
    std::vector<std::string> first;
    for (const i64 size : std::span(call.sizes).first(std::min(most, call.sizes.size()))) {
        first.push_back(std::to_string(size));
    }
    return formatted("{} = {}{} ({} of the {} tried)", call.dimension, joined(first, ", "),
                     call.sizes.size() > most ? ", ..." : "", with_commas(call.sizes.size()),
                     counted(call.tried, "size"));
}

std::string fix_text(const Exposure& bug) {
    return bug.fixed_in.empty() ? "No version is known to fix it."
                                : formatted("It is fixed in {}.", bug.fixed_in);
}

std::string workaround_text(const Exposure& bug) {
    return bug.workaround.empty() ? "pad that size to one at which the call is right"
                                  : bug.workaround;
}

} // namespace

std::vector<std::string> exposure_lines(const HuntRecord& hunt) {
    constexpr std::size_t kMostCalls = 10;
    constexpr std::size_t kMostSizes = 6;
    std::vector<std::string> lines;
    for (const Exposure& bug : hunt.coverage.exposures) {
        lines.push_back(
            formatted("{}: {}", bug.known.empty() ? "A new finding" : bug.known, bug.title));
        for (const ExposedCall& call :
             std::span(bug.calls).first(std::min(kMostCalls, bug.calls.size()))) {
            lines.push_back(formatted("  {} at {}", call.id, sizes_text(call, kMostSizes)));
        }
        if (bug.calls.size() > kMostCalls) {
            lines.push_back(
                formatted("  and {} more, which the report lists", bug.calls.size() - kMostCalls));
        }
        lines.insert(lines.end(),
                     {"  " + fix_text(bug), "  Workaround: " + workaround_text(bug) + "."});
    }
    if (lines.empty() && hunt.coverage.cases != 0) {
        lines.push_back(formatted("None showed at the {} tried, which says nothing of the others.",
                                  counted(hunt.coverage.cases, "size")));
    }
    return lines;
}

Table exposure_table(const HuntRecord& hunt) {
    constexpr std::size_t kMostSizes = 30;
    Table table{{"Bug", "Call", "Wrong at", "Fix", "Workaround"}};
    for (const Exposure& bug : hunt.coverage.exposures) {
        for (const ExposedCall& call : bug.calls) {
            table.rows.push_back({bug.known.empty() ? bug.title : bug.known, call.id,
                                  sizes_text(call, kMostSizes), fix_text(bug),
                                  workaround_text(bug)});
        }
    }
    return table;
}

} // namespace culimit
