#include "model/result/hunt_record.h"

namespace culimit {

void HuntRecord::keep(Finding finding) {
    const auto same = std::find_if(findings.begin(), findings.end(), [&](const Finding& earlier) {
        return earlier.cause == finding.cause && earlier.known == finding.known;
    });
    (same != findings.end() ? *same : findings.emplace_back()) = std::move(finding);
}

std::string_view detail_text(const Result& result, std::string_view key) {
    const std::string* const text = std::get_if<std::string>(find_named(result.seen.details, key));
    return text != nullptr ? std::string_view(*text) : "";
}

} // namespace culimit
