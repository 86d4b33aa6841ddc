#include "model/result/hunt_record.h"

#include "model/result/preview.h"

namespace culimit {

// Stored reports hold these words, so they must not change.
std::string Symptom::with_families(const std::string& families) const {
    constexpr std::array kConditions{"at small shapes", "with a long dimension",
                                     "with a wide input", "with a wide output"};
    return formatted("{}: {} {}{}{}", probe, name_of(kind),
                     trigger ? kConditions.at(static_cast<std::size_t>(*trigger)) : "not examined",
                     families.empty() ? "" : ", in ", families);
}

Finding migrated(Finding stored) {
    if (stored.trigger) {
        return stored;
    }
    for (const std::string_view name : all_names<Trigger>()) {
        Symptom guess = stored.symptom();
        guess.trigger = parse_name<Trigger>("trigger", name);
        if (stored.cause.starts_with(guess.with_families(""))) {
            stored.trigger = guess.trigger;
        }
    }
    return stored;
}

void HuntRecord::keep(Finding finding) {
    const auto same = std::find_if(findings.begin(), findings.end(), [&](const Finding& earlier) {
        return earlier.cause == finding.cause && earlier.known == finding.known;
    });
    const auto dearer = std::ranges::find_if(findings, [&](const Finding& earlier) {
        return finding.bytes && earlier.bytes > finding.bytes;
    });
    *(same != findings.end() ? same : findings.emplace(dearer)) = std::move(finding);
}

void Coverage::leave_out(const LeftOut& calls) {
    const auto same = std::ranges::find_if(left_out, [&](const LeftOut& one) {
        return one.routine == calls.routine && one.cause == calls.cause && one.known == calls.known;
    });
    if (same != left_out.end()) {
        ++same->calls;
    } else {
        left_out.push_back(calls);
    }
}

Finding HuntRecord::finding_for(const Result& failure, std::optional<Trigger> trigger) const {
    const Symptom symptom{failure.probe, kind_of_failure(failure.seen.outcome), trigger};
    const std::vector<std::string> families = families_in(detail_text(failure, kKernelDetail));
    for (const Finding& finding : findings) {
        if (finding.symptom() == symptom && finding.known == failure.known &&
            share_families(families_in(finding.kernel), families)) {
            return finding;
        }
    }
    return {.cause = symptom.with_families(joined(families, kKernelSeparator)),
            .known = failure.known,
            .trigger = trigger};
}

std::optional<Trigger> trigger_of(const Result& result) {
    const std::string_view name = detail_text(result, kTriggerDetail);
    return contains(all_names<Trigger>(), name)
               ? std::optional(parse_name<Trigger>("trigger", name))
               : std::nullopt;
}

std::string_view identity_of(const Result& result) {
    const std::string_view kernels = detail_text(result, kKernelDetail);
    return kernels.empty() ? detail_text(result, kShapeClassDetail) : kernels;
}

std::string_view detail_text(const Named<Scalar>& details, std::string_view key) {
    const std::string* const text = std::get_if<std::string>(find_named(details, key));
    return text != nullptr ? std::string_view(*text) : "";
}

} // namespace culimit
