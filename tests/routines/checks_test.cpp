// Every routine's check, against stand-ins that do the mathematics.
#include "forms.h"
#include "tests/cli/program.h"

#include "worker/executor/executor.h"
#include "worker/host/host_device.h"

#include <set>

using namespace culimit;

namespace {

std::vector<Step>::iterator call_in(Plan& plan) {
    return std::find_if(plan.steps.begin(), plan.steps.end(), [&](const Step& step) {
        return std::get_if<LibraryCall>(&step.action) == plan.call_under_test();
    });
}

// That element of the operand gets the value of the next one in use, or of the one before.
Step misplacement(const Plan& plan, BufferId operand, u64 position) {
    const OperandLayout& layout = plan.buffers[operand].operand.value();
    View view = layout.shape.view;
    view.skips_gaps = true;
    view.is_complex = false;
    const auto place = [&](u64 at) {
        return BufferPlace{operand, static_cast<u64>(index_at(view, static_cast<i64>(at))) *
                                        layout.element_bytes};
    };
    return {Copy{{.width = layout.element_bytes},
                 place(position),
                 place(position == 0 ? 1 : position - 1)},
            true};
}

std::vector<Verify> checks_of_outputs(const Plan& plan) {
    std::vector<Verify> found;
    for (const Step& step : plan.steps) {
        const Verify* const verify = std::get_if<Verify>(&step.action);
        if (step.subject && verify != nullptr && verify->role == Role::output &&
            !is_scratch(verify->expected)) {
            found.push_back(*verify);
        }
    }
    return found;
}

class Checks : public ProgramTest {
protected:
    Execution run(const Plan& plan) { return executor.run(plan, false); }

    bool is_caught(const Plan& plan) {
        const Execution execution = run(plan);
        return !execution.harness_error && execution.seen.outcome == Outcome::wrong_result;
    }

    bool sees_misplaced_output(Plan plan, BufferId output) {
        const Step step = misplacement(plan, output, 0);
        plan.steps.insert(call_in(plan) + 1, step);
        return is_caught(plan);
    }

    // The library is given one wrong element, and an input is then put right again.
    bool sees_misplaced_input(Plan plan, BufferId input, u64 position) {
        if (!plan.buffers[input].operand.value().is_written) {
            const auto fills = plan.all<Fill>();
            const Fill fill = **std::ranges::find(fills, input, &Fill::buffer);
            plan.steps.insert(call_in(plan) + 1, {fill, true});
        }
        const Step step = misplacement(plan, input, position);
        plan.steps.insert(call_in(plan), step);
        return is_caught(plan);
    }

    // Off the diagonal, in one triangle or the other, since a routine may read only one.
    bool sees_misplaced_input(const Plan& plan, BufferId input) {
        const Shape& shape = plan.buffers[input].operand.value().shape;
        const u64 count = shape.elements_in_use() / shape.batches;
        const u64 rows = shape.view.run_length.divisor;
        return sees_misplaced_input(plan, input, count - 1 - std::min<u64>(rows / 2, 2)) ||
               sees_misplaced_input(plan, input, std::max<u64>(rows / 2, 1));
    }

    const std::unique_ptr<Device> device = open_host_device();
    Libraries libraries{toolkit_at(build_folder() / "fake-toolkit")};
    Breadcrumb breadcrumb;
    Executor executor{*device, libraries, breadcrumb};
};

} // namespace

TEST_F(Checks, EveryRoutinePassesOnARightLibraryAndFailsForOneWrongElement) {
    const Named<std::vector<Plan>> plans = small_plans();
    EXPECT_EQ(plans.size(), std::ranges::count_if(all_probes(), &Probe::is_routine));
    for (const auto& [routine, forms] : plans) {
        for (const Plan& plan : forms) {
            // The stand-ins lack the batched products in 16 bits.
            const Execution execution = run(plan);
            EXPECT_TRUE(execution.seen.outcome == Outcome::ok ||
                        (execution.skip && &plan != &forms.front()))
                << routine << ": " << execution.seen.reason;
        }
        Plan spoilt = forms.front();
        inject(spoilt, {InjectionKind::corrupt, 0});
        EXPECT_TRUE(is_caught(spoilt)) << routine;
    }
}

// The stand-ins have every kernel, so only a GPU would miss one that NVRTC had left out.
TEST_F(Checks, NoRoutineUsesTheValuesOfAnotherLibrary) {
#define CULIMIT_IS_HELD(Kind) std::holds_alternative<Content<Kind>>(source),
    const auto owner_of = [](const Source& source) -> std::string_view {
        return std::max({CULIMIT_CUSPARSE_KINDS(CULIMIT_IS_HELD)}) ? "cusparse"
               : std::max({CULIMIT_CUFFT_KINDS(CULIMIT_IS_HELD)})  ? "cufft"
                                                                   : "";
    };
#undef CULIMIT_IS_HELD
    std::set<std::string_view> owners;
    for (const auto& [routine, forms] : small_plans()) {
        for (const Verify* const verify : forms.front().all<Verify>()) {
            if (const std::string_view owner = owner_of(verify->expected); !owner.empty()) {
                EXPECT_EQ(owner, forms.front().library()) << routine;
                owners.insert(owner);
            }
        }
    }
    EXPECT_EQ(owners.size(), 2);
}

TEST_F(Checks, OneMisplacedElementExceedsEveryTolerance) {
    std::vector<Plan> plans;
    for (auto& [routine, forms] : small_plans()) {
        plans.insert(plans.end(), {forms.front(), forms.back()});
    }
    for (const char* const larger : {R"({"probe": "trsv", "params": {"n": 2048}})",
                                     R"({"probe": "getrf", "params": {"m": 500, "n": 400}})",
                                     R"({"probe": "trsm", "params": {"m": 300, "n": 600}})",
                                     R"({"probe": "nrm2", "params": {"n": 2000}})",
                                     R"({"probe": "syevd", "params": {"n": 100, "vectors": true}})",
                                     R"({"probe": "r2c", "params": {"n": 1024}})",
                                     R"({"probe": "fft", "params": {"n": 1024, "type": "f16"}})"}) {
        plans.push_back(plan_of_entry(larger));
    }
    std::size_t tolerances = 0;
    for (const Plan& plan : plans) {
        std::vector<Verify> checks = checks_of_outputs(plan);
        std::erase_if(checks, [&](const Verify& one) {
            return !tolerance_of(one.expected) || !is_floating(plan.buffers[one.buffer].type);
        });
        const auto has_several = [&](BufferId operand) {
            return plan.buffers[operand].operand.value().shape.elements_in_use() > 2;
        };
        const std::string& call = plan.call_under_test()->symbol;
        for (const Verify& check : checks) {
            EXPECT_TRUE(!has_several(check.buffer) || sees_misplaced_output(plan, check.buffer))
                << call << ' ' << plan.buffers[check.buffer].name;
        }
        EXPECT_TRUE(checks.empty() || !has_several(0) || sees_misplaced_input(plan, 0)) << call;
        tolerances += checks.size();
    }
    EXPECT_GT(tolerances, 100);
}
