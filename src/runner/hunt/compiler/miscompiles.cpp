#include "runner/hunt/compiler/miscompiles.h"

#include "model/compiler/kernel_source.h"
#include "model/compiler/program_text.h"
#include "model/compiler/wrong_results.h"
#include "runner/hunt/compiler/compiler_search.h"
#include "scenario/defaults.h"

namespace culimit {
namespace {

Finding compiler_finding(const Result& failure) {
    return {.target = std::string(kCompilerTarget),
            .outcome = failure.seen.outcome,
            .known = failure.known,
            .example = {failure.id, failure.probe, without_defaults(failure.probe, failure.params)},
            .language = scalar_text(parameter_named(failure.params, "language"))};
}

} // namespace

std::optional<Finding> Miscompiles::file_program(Result failure, compiler::Language language) {
    const compiler::Program program =
        parse_program(scalar_text(parameter_named(failure.params, "program")), language);
    const KnownFaults& known = recorder_.context().skip_rules.known;
    Finding finding = compiler_finding(failure);
    for (const Finding& earlier : findings()) {
        if (!earlier.pattern.empty() && earlier.language == finding.language &&
            earlier.outcome == finding.outcome && earlier.known == finding.known &&
            (!finding.known.empty() ||
             account_for({compiler::parse_pattern(earlier.pattern)}, program, failure.seen))) {
            return count(earlier, std::move(failure));
        }
    }
    finding.pattern = detail_text(failure, kPatternDetail);
    finding.call = detail_text(failure, kStageDetail);
    finding.source = joined(source_lines(program), "\n");
    finding.workaround = detail_text(failure, kWorkaroundDetail);
    finding.cause =
        formatted("{} in {}: {}", name_of(finding.outcome), finding.language, finding.pattern);
    const KnownFault* const entry = finding.known.empty() ? nullptr : known.match(failure);
    finding.title = formatted(
        "{}, from {}: {}{}", finding.call.empty() ? "NVRTC" : finding.call, finding.language,
        entry != nullptr && !entry->title.empty()
            ? entry->title
            : formatted("{} {}",
                        finding.outcome == Outcome::wrong_result
                            ? "wrong results in"
                            : formatted("a {} of the compiler on",
                                        finding.outcome == Outcome::crash     ? "crash"
                                        : finding.outcome == Outcome::timeout ? "time-out"
                                                                              : "refusal"),
                        finding.pattern),
        failure.like.empty() ? "" : known.likeness_to(failure.like));
    // It failed in its batch, and then again by itself.
    finding.repeats = finding.failed_repeats = 1;
    return count(std::move(finding), std::move(failure));
}

std::optional<Finding> Miscompiles::file_batch(Result failure) {
    Finding finding = compiler_finding(failure);
    finding.cause = formatted("{} in {}: a batch", name_of(finding.outcome), finding.language);
    finding.title = formatted(
        "NVRTC, from {}: {} in a batch of programs{}", finding.language, effect_of(failure.seen),
        failure.seen.checked ? ", which no program alone was seen to repeat" : "");
    const auto same = std::ranges::find(findings(), finding.cause, &Finding::cause);
    return count(same != findings().end() ? *same : finding, std::move(failure));
}

std::optional<Finding> Miscompiles::count(Finding finding, Result failure) {
    const std::string id = failure.id;
    tester_.enter(std::move(failure), Trigger::small_shapes);
    ++finding.count;
    recorder_.enter(finding, id);
    return finding.count == 1 ? std::optional(std::move(finding)) : std::nullopt;
}

std::vector<std::string> Miscompiles::patterns_found(compiler::Language language) const {
    std::vector<std::string> patterns;
    for (const Finding& finding : findings()) {
        if (finding.language == name_of(language) && !finding.pattern.empty()) {
            add_missing(patterns,
                        finding.known.empty()
                            ? std::vector{finding.pattern}
                            : recorder_.context().skip_rules.known.patterns_of(finding.known));
        }
    }
    return patterns;
}

} // namespace culimit
