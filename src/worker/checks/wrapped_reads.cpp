#include "worker/checks/wrapped_reads.h"

namespace culimit {
namespace {

struct ReadWrap {
    u64 power;
    bool of_bytes;
};

bool explains_samples(const ReadWrap& wrap, const Check& check, Checker& checker,
                      const std::vector<Sample>& samples) {
    const i64 first = samples.front().index;
    SpanData window = check.target;
    window.span.first = first;
    window.span.end = samples.back().index + 1;
    UserFormula* const formula = std::get_if<UserFormula>(&window.source);
    std::vector<u64> listed;
    if (formula != nullptr) {
        formula->words.insert(formula->words.end(),
                              {u64{1} << wrap.power, wrap.of_bytes ? 1U : 0U});
        listed = checker.list_expected(window, "wrap");
    }
    // With no formula, the input is taken to be laid out as the output is.
    const i64 limit = i64{1} << (wrap.power - (wrap.of_bytes ? window.span.log2_element_size : 0));
    if (formula == nullptr && first >= 2 * limit) {
        // It would have gone wrong sooner.
        return false;
    }
    return std::ranges::all_of(samples, [&](const Sample& sample) {
        const u64 actual = std::stoul(sample.actual, nullptr, 16);
        return formula != nullptr
                   ? would_pass(check, sample.index, actual,
                                listed[static_cast<std::size_t>(sample.index - first)],
                                checker.device())
                   : would_pass(check, sample.index % limit, actual, 0, checker.device());
    });
}

} // namespace

void look_for_wrapped_reads(const Check& check, Checker& checker, Observation& seen) {
    if (check.kind.value_or(CheckKind::written) == CheckKind::written || seen.samples.empty() ||
        seen.unwritten == seen.mismatches ||
        seen.samples.back().index - seen.samples.front().index >= kMostListed) {
        return;
    }
    for (const ReadWrap wrap : {ReadWrap{32, false}, {32, true}, {24, false}, {16, false}}) {
        if (explains_samples(wrap, check, checker, seen.samples)) {
            seen.details.emplace_back(
                kReadsWrapAt,
                formatted("2^{} {}", wrap.power, wrap.of_bytes ? "bytes" : "elements"));
            return;
        }
    }
}

} // namespace culimit
