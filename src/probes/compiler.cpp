#include "model/compiler/pairs/pair_operations.h"
#include "probes/probe.h"

namespace culimit {
namespace {

Plan plan_compiler(const ProbeInput& input) {
    const Trial trial{input.word("first"), input.word("second"), input.choice<Operands>("operands"),
                      input.salt};
    Plan plan;
    const auto add = [&](const char* name, ElementType type, u64 count) {
        return plan.add({name, type, count * size_of(type), noise(input.salt_for(name))});
    };
    const BufferId operands = add("operands", ElementType::int64, 3 * trial.threads());
    const BufferId defined = add("defined", ElementType::uint8, trial.slots());
    const BufferId results = add("results", ElementType::int64, trial.slots());
    plan.test(RunTrial{trial, operands, defined, results});
    plan.test(VerifyTrial{results, trial.slots()});
    return plan;
}

} // namespace

Probe compiler_probe() {
    std::vector<std::string_view> seconds = names_of_each(pair_operations());
    seconds.insert(seconds.begin(), "all");
    return {
        "compiler",
        "Compiles second(first(x, y), z) with the toolkit's NVRTC, and compares its results at "
        "boundary values with the host's. Operands that would be undefined behaviour are left out.",
        {choice_parameter("first", "", "The inner integer operation.",
                          names_of_each(pair_operations())),
         choice_parameter(
             "second", "all",
             "The outer operation. same passes the inner result through, and all tries each.",
             seconds),
         choice_parameter("operands", "constant",
                          "runtime: all three are loaded. constant: y and z are literals. masked: "
                          "as constant, and x is masked to 16 bits, "
                          "which tells the compiler its range. folded: all are literals.",
                          all_names<Operands>())},
        plan_compiler};
}

} // namespace culimit
