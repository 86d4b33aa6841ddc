#include "model/plan/injection.h"

namespace culimit {
namespace {

// A flipped bit still counts as written.
bool checks_values(const Step& step) {
    const Verify* const verify = std::get_if<Verify>(&step.action);
    return verify != nullptr
               ? verify->role == Role::output && step.subject &&
                     verify->kind != CheckKind::written && !is_scratch(verify->expected)
               : std::holds_alternative<VerifyThreadSums>(step.action) ||
                     std::holds_alternative<VerifyTrial>(step.action) ||
                     std::holds_alternative<TestProgram>(step.action) ||
                     std::holds_alternative<Load>(step.action) ||
                     std::holds_alternative<Collective>(step.action);
}

void require_inside(u64 index, u64 count) {
    if (index >= count) {
        throw ValueError(formatted("cannot corrupt element {}: the output has {}",
                                   with_commas(index), counted(count, "element")));
    }
}

// The lowest, unless a tolerance would forgive it; then the highest of the exponent.
u64 noticed_bit(const Verify& verify, const Plan& plan) {
    const bool forgives =
        plan.call() != nullptr
            ? plan.call()->buffer_named(plan.buffers[verify.buffer].name)->is_tolerant()
            : tolerance_of(verify.expected).has_value();
    return forgives ? 8 * size_of(plan.buffers[verify.buffer].type) - 2 : 0;
}

void silence_thread(Launch& launch, u64 index) {
    for (LaunchArgument& argument : launch.arguments) {
        if (std::holds_alternative<AbsentThread>(argument)) {
            argument = AbsentThread{index};
        }
    }
}

} // namespace

void inject(Plan& plan, const Injection& injection) {
    const auto check = std::find_if(plan.steps.begin(), plan.steps.end(), checks_values);
    if (injection.kind != InjectionKind::corrupt) {
        plan.steps.insert(
            check,
            {injection.kind == InjectionKind::crash ? Action(Crash{}) : Action(Hang{}), true});
    } else if (check == plan.steps.end()) {
        throw ValueError("cannot corrupt an element: no buffer's values are checked");
    } else if (const Verify* const verify = std::get_if<Verify>(&check->action)) {
        require_inside(injection.index.value(), verify->count);
        plan.steps.insert(
            check, {Corrupt{verify->buffer, *injection.index, noticed_bit(*verify, plan)}, true});
    } else if (const VerifyTrial* const trial = std::get_if<VerifyTrial>(&check->action)) {
        require_inside(injection.index.value(), trial->count);
        plan.steps.insert(check, {Corrupt{trial->results, *injection.index}, true});
    } else if (TestProgram* const test = std::get_if<TestProgram>(&check->action)) {
        require_inside(injection.index.value(), compiler::kInputs);
        test->corrupt = injection.index;
    } else if (Load* const load = std::get_if<Load>(&check->action)) {
        // That of a consensus is an SM's number, which only the device can tell.
        if (!load->consensus) {
            require_inside(injection.index.value(), plan.buffers[load->output()].capacity());
        }
        load->corrupt = injection.index;
    } else if (Collective* const collective = std::get_if<Collective>(&check->action)) {
        require_inside(injection.index.value(), collective->received_elements());
        collective->corrupt = injection.index;
    } else {
        // A grid has no buffer: its output elements are the threads' answers.
        require_inside(injection.index.value(), std::get<VerifyThreadSums>(check->action).threads);
        silence_thread(std::get<Launch>(std::prev(check)->action), *injection.index);
    }
}

} // namespace culimit
