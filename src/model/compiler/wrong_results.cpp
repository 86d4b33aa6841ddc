#include "model/compiler/wrong_results.h"

namespace culimit::compiler {

WrongResults wrong_results(const Program& program, const Evaluation& evaluation,
                           std::span<const u64> after) {
    WrongResults wrong = all_results(program);
    for (auto& [output, inputs] : wrong) {
        inputs = evaluation.wrong_in(output, after);
    }
    std::erase_if(wrong, [](const auto& one) { return one.second.none(); });
    return wrong;
}

Inputs in_any_output(const WrongResults& wrong) {
    Inputs all;
    for (const auto& [output, inputs] : wrong) {
        all |= inputs;
    }
    return all;
}

WrongResults all_results(const Program& program) {
    WrongResults all;
    for (std::size_t at = 0; at < program.statements.size(); ++at) {
        if (program.statements[at].form() == Form::output) {
            all.emplace_back(at, Inputs().set());
        }
    }
    return all;
}

WrongResults unaccounted(WrongResults wrong, const std::vector<Pattern>& patterns,
                         const Program& program, const Evaluation& traced) {
    for (auto& [output, inputs] : wrong) {
        inputs &= ~inputs_meeting(patterns, program, traced, output);
    }
    std::erase_if(wrong, [](const auto& one) { return one.second.none(); });
    return wrong;
}

bool account_for(const std::vector<Pattern>& patterns, const Program& program,
                 const Observation& seen) {
    if (std::ranges::none_of(patterns,
                             [&](const Pattern& one) { return could_meet(one, program); })) {
        return false;
    }
    const Evaluation traced(program, true);
    if (seen.samples.empty()) {
        const WrongResults all = all_results(program);
        return unaccounted(all, patterns, program, traced) != all;
    }
    return std::ranges::all_of(seen.samples, [&](const Sample& sample) {
        const auto [output, input] = ResultPlace::at(static_cast<u64>(sample.index));
        return output < program.statements.size() &&
               inputs_meeting(patterns, program, traced, output)[input];
    });
}

} // namespace culimit::compiler
