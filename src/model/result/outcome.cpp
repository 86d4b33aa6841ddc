#include "model/result/outcome.h"

namespace culimit {

std::string describe(const std::vector<Expectation>& expectations) {
    std::vector<std::string> alternatives;
    for (const Expectation& expectation : expectations) {
        for (const Outcome outcome : expectation.outcomes) {
            std::string& text = alternatives.emplace_back(name_of(outcome));
            if (expectation.supported) {
                text += *expectation.supported ? " (the call is supported)" : " as not supported";
            }
            if (outcome != Outcome::ok && expectation.first_bad) {
                text += " at index " + with_commas(*expectation.first_bad);
            }
            if (outcome != Outcome::ok && !expectation.errors.empty()) {
                text += " with " + joined(expectation.errors, " or ");
            }
            if (outcome != Outcome::ok && expectation.diagnosis) {
                text += formatted(", diagnosed as {}", name_of(*expectation.diagnosis));
            }
        }
    }
    return joined(alternatives, " or ");
}

} // namespace culimit
