// A plan of several launches and several calls under test, which no probe has yet.
#include "tests/cli/reproducers.h"

#include "output/repro/repro.h"
#include "probes/description/call_builder.h"
#include "probes/indexed_access.h"
#include "probes/job.h"
#include "worker/executor/executor.h"
#include "worker/host/host_device.h"

using namespace culimit;

namespace {

// Each stage copies the output of the one before, so the last is right only if all of them ran.
Plan chain_of_copies(std::optional<std::size_t> left_out) {
    constexpr u64 kCount = 100;
    const ElementType type = ElementType::f32;
    const Pattern data = addends(type, 1);
    const Job job;
    const DeviceFacts facts;
    const ProbeInput input{job.params, facts, 0, job.call, job.guard};
    Plan plan;
    routines::CallBuilder calls(input, plan, "cublas");
    for (const char* const name : {"a", "b", "c", "d"}) {
        plan.add_output(name, type, kCount, data, MemorySpace::device);
    }
    const SlotValue handle = calls.slot("handle", "cublasHandle_t", 8);
    plan.prepare(
        calls.call(LibraryCall::Purpose::create_handle, "cublasCreate_v2", {SlotAddress{handle}}));
    const auto copy = [&](BufferId from, BufferId to) {
        const SizedInteger one{1, 4};
        return calls.call(LibraryCall::Purpose::under_test, "cublasScopy_v2",
                          {handle, SizedInteger{kCount, 4}, OperandAddress{from, type}, one,
                           OperandAddress{to, type}, one});
    };
    const std::vector<Action> stages{IndexedAccess{type, kCount, 0, data}.launch(), copy(0, 1),
                                     IndexedAccess{type, kCount, 2, data, 1}.launch(), copy(2, 3)};
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        if (stage != left_out) {
            plan.test(stages[stage]);
        }
    }
    plan.test(Verify{3, kCount, data});
    return plan;
}

using LongPlan = ReproducerTest;

} // namespace

TEST_F(LongPlan, EveryStepIsRun) {
    const std::unique_ptr<Device> device = open_host_device();
    Libraries libraries(toolkit_at(build_folder() / "fake-toolkit"));
    Breadcrumb breadcrumb;
    Executor executor(*device, libraries, breadcrumb);
    const Observation whole = executor.run(chain_of_copies({}), true).seen;
    EXPECT_EQ(whole.outcome, Outcome::ok) << whole.reason;
    for (std::size_t stage = 0; stage < 4; ++stage) {
        EXPECT_EQ(executor.run(chain_of_copies(stage), true).seen.outcome, Outcome::wrong_result)
            << stage;
    }
}

TEST_F(LongPlan, EveryStepIsPrinted) {
    folder.write("case/repro.cu", print_reproducer({chain_of_copies({}), "a chain", 90}).source);
    ASSERT_NO_FATAL_FAILURE(compile_with(fs::path(stand_in_nvcc()).parent_path()));
    EXPECT_EQ(run_reproducer().code, 0);
    environment.insert(
        {{"FAKE_KERNEL", "index_width"}, {"FAKE_SPARED", "1"}, {"FAKE_EFFECT", "do_nothing"}});
    EXPECT_EQ(run_reproducer().code, 1);
}
