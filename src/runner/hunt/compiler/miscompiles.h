// Turns the programs that went wrong in a hunt into findings, one for each cause and language.
#pragma once

#include "runner/hunt/tester.h"

namespace culimit {

class Miscompiles {
public:
    Miscompiles(Tester& tester, Recorder& recorder) : tester_(tester), recorder_(recorder) {}

    // Both enter the failure as a case, and give its finding if that is new. The second is for a
    // batch that no one program can stand for.
    std::optional<Finding> file_program(Result failure, compiler::Language language);
    std::optional<Finding> file_batch(Result failure);

    // Those of all that has been found in the language, which need not be found again.
    std::vector<std::string> patterns_found(compiler::Language language) const;

private:
    const std::vector<Finding>& findings() const { return recorder_.report().hunt->findings; }
    std::optional<Finding> count(Finding finding, Result failure);

    Tester& tester_;
    Recorder& recorder_;
};

} // namespace culimit
