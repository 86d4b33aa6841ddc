// Has users' code and formulas compiled, each once, by workers that do nothing else.
#pragma once

#include "model/result/run_head.h"
#include "scenario/case.h"
#include "worker/user_code/compilation.h"

#include <map>

namespace culimit {

// To compile for where no GPU is known: the newest that every supported toolkit has.
inline constexpr int kArchitectureWithoutGpu = 90;

// Throws CannotTest where the compiler crashes or is too slow.
Compilation compile_in_worker(const CompileRequest& request, const Toolkit& toolkit,
                              const std::function<void()>& while_waiting);

// Throws InputError, at that place, for a mistake of the user's, and CannotTest.
void require_code(const Compilation& compilation, std::string_view place);

struct BuiltCall {
    const Compilation& subject;
    // Both are empty where the call has none.
    const Compilation& reference;
    const Compilation& formulas;

    CallCode code() const {
        return {{subject.symbol, subject.image()},
                {reference.symbol, reference.image()},
                formulas.image()};
    }
};

class CodeBuilder {
public:
    // `while_waiting` is as for a Supervisor. Source lines are kept only for the sanitizer, since
    // they make NVRTC 12.0 crash on some uses of half2.
    CodeBuilder(Toolkit toolkit, int architecture, const RunOptions& options,
                std::function<void()> while_waiting)
        : toolkit_(std::move(toolkit)), architecture_(architecture), python_(options.interpreter()),
          keeps_source_lines_(options.sanitize.has_value()),
          while_waiting_(std::move(while_waiting)) {}

    // For a case of a user's code. Throws InputError for a mistake of the user's, and CannotTest.
    BuiltCall build(const Case& calling);

    // Builds all the users' code among the cases, so that mistakes show before anything runs. What
    // has no compiler is skipped, and so not built.
    void vet(const std::vector<Case>& cases);

private:
    const Compilation& compiled(const UserCall& call, const std::string& entry);
    const Compilation& formulas_of(const UserCall& call);

    Toolkit toolkit_;
    int architecture_;
    std::string python_;
    bool keeps_source_lines_;
    std::function<void()> while_waiting_;
    // Programs that are alike have one number, since bisect reads its scenario anew for each try.
    std::map<std::string, std::size_t> numbers_by_text_;
    std::map<std::pair<std::shared_ptr<const Program>, CodeKind>, std::size_t> numbers_;
    std::map<std::pair<std::size_t, std::string>, Compilation> entries_;
    std::map<std::string, Compilation> formulas_;
};

} // namespace culimit
