// Has users' kernels and formulas compiled, each once, by workers that do nothing else.
#pragma once

#include "scenario/case.h"
#include "worker/user_kernel/compilation.h"

#include <map>

namespace culimit {

// To compile for where no GPU is known: the newest that every supported toolkit has.
inline constexpr int kArchitectureWithoutGpu = 90;

// Throws CannotTest where the worker dies or is too slow.
Compilation compile_in_worker(const CompileRequest& request, const Toolkit& toolkit,
                              const std::function<void()>& while_waiting);

// Throws InputError, at that place, for a mistake of the user's, and CannotTest.
void require_code(const Compilation& compilation, std::string_view place);

struct BuiltCall {
    const Compilation& kernel;
    const Compilation& formulas;

    CallCode code() const { return {kernel.symbol, kernel.image(), formulas.image()}; }
};

class KernelBuilder {
public:
    // `while_waiting` is as for a Supervisor. Source lines are kept only for the sanitizer, since
    // they make NVRTC 12.0 crash on some uses of half2.
    KernelBuilder(Toolkit toolkit, int architecture, std::function<void()> while_waiting,
                  bool keeps_source_lines = false)
        : toolkit_(std::move(toolkit)), architecture_(architecture),
          while_waiting_(std::move(while_waiting)), keeps_source_lines_(keeps_source_lines) {}

    // For a case of a user's kernel. Throws InputError for a mistake of the user's, and CannotTest.
    BuiltCall build(const Case& calling);

    // Builds every user's kernel among the cases, so that mistakes show before anything runs. With
    // no NVRTC they are skipped, and so not built.
    void vet(const std::vector<Case>& cases);

private:
    const Compilation& compiled(const std::shared_ptr<const Program>& program,
                                const std::string& entry);
    const Compilation& formulas_of(const KernelCall& call);

    Toolkit toolkit_;
    int architecture_;
    std::function<void()> while_waiting_;
    bool keeps_source_lines_;
    // Programs that are alike have one number, since bisect reads its scenario anew for each try.
    std::map<std::string, std::size_t> numbers_by_text_;
    std::map<std::shared_ptr<const Program>, std::size_t> numbers_;
    std::map<std::pair<std::size_t, std::string>, Compilation> kernels_;
    std::map<std::string, Compilation> formulas_;
};

} // namespace culimit
