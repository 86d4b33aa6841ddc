// What a hunt can draw of each routine, with nothing run.
#include "tests/assertions.h"

#include "runner/hunt/libraries/call_drawer.h"
#include "runner/hunt/libraries/dense_calls.h"
#include "runner/hunt/targets.h"
#include "scenario/defaults.h"
#include "worker/host/host_device.h"

#include <set>

using namespace culimit;

TEST(Drawing, EveryRoutineHasLegalCallsAndEveryOneWithAStrideCanBeStretched) {
    const DeviceFacts facts = host_facts();
    const Targets targets = hunt_targets({});
    EXPECT_GE(targets.size(), 100);
    for (const auto& target : targets) {
        const Probe& routine = target->probe();
        CallDrawer drawer(routine, facts, 1);
        int legal = 0;
        bool is_wide = false;
        for (int turn = 0; turn < 90; ++turn) {
            Call call = turn % 3 == 0   ? drawer.draw_plain()
                        : turn % 3 == 1 ? drawer.draw()
                                        : drawer.vary(drawer.draw());
            const std::optional<PlannedCall> small = plan_call(call, facts);
            legal += small ? 1 : 0;
            if (small && !is_wide && drawer.stretch_stride(call, small->plan)) {
                const std::optional<PlannedCall> wide = plan_call(call, facts);
                is_wide =
                    wide && wide->plan.buffers[call.stretch.value().operand].bytes > u64{1} << 31;
            }
        }
        EXPECT_GT(legal, 3) << routine.name;
        EXPECT_EQ(is_wide, std::ranges::any_of(routine.parameters,
                                               [](const Parameter& one) {
                                                   return one.role == ParameterRole::stride ||
                                                          one.role == ParameterRole::batch_stride;
                                               }))
            << routine.name;
    }
}

TEST(Drawing, FreshCallsOfGemmReachEveryOption) {
    const DeviceFacts facts = host_facts();
    const Probe& gemm = find_probe("gemm");
    CallDrawer drawer(gemm, facts, 1);
    std::set<std::string> set;
    for (int turn = 0; turn < 6000; ++turn) {
        Call call = drawer.draw();
        if (const std::optional<PlannedCall> planned = plan_call(call, facts)) {
            for (const auto& [name, value] : without_defaults("gemm", planned->job.params)) {
                set.insert(name);
            }
        }
    }
    for (const Parameter& parameter : gemm.parameters) {
        EXPECT_TRUE(parameter.role != ParameterRole::option ||
                    set.contains(std::string(parameter.name)))
            << parameter.name;
    }
}

TEST(Drawing, ALibrarysNameStandsForItsRoutines) {
    for (const auto& target : hunt_targets({"cuSOLVER"})) {
        EXPECT_EQ(target->probe().tested_libraries.front(), "cusolver");
    }
    EXPECT_EQ(hunt_targets({"cusolver"}).size(), 17);
    EXPECT_EQ(hunt_targets({"getrfbatched", "spmv"}).size(), 2);
    EXPECT_EQ(hunt_targets({"SpMV"}).at(0)->probe().tested_libraries.front(), "cusparse");
    EXPECT_THROW(hunt_targets({"SPMV"}), InputError);
}

TEST(Drawing, APackedTriangleIsMadeJustLongEnoughToPassEachThreshold) {
    const DeviceFacts facts = host_facts();
    for (const char* const name : {"spmv", "hpr2", "tpsv", "tpttr", "trttp"}) {
        CallDrawer drawer(find_probe(name), facts, 1);
        std::set<u64> passed;
        for (int turn = 0; turn < 200; ++turn) {
            Call call = drawer.draw_plain();
            const std::optional<PlannedCall> small = plan_call(call, facts);
            if (!small) {
                continue;
            }
            ASSERT_TRUE(make_dense(call, *small, drawer)) << name;
            Stretch& stretch = call.stretch.value();
            stretch.percent_beyond = 0;
            stretch.stops_at_it = false;
            if (const std::optional<PlannedCall> wide = plan_call(call, facts)) {
                const Buffer& buffer = wide->plan.buffers[stretch.operand];
                const u64 bytes = buffer.operand.value().element_bytes;
                const u64 threshold = stretch.threshold.in_elements(bytes) * bytes;
                EXPECT_GT(buffer.bytes, threshold) << name;
                EXPECT_LT(buffer.bytes, threshold + threshold / 16) << name;
                if (buffer.name == "AP") {
                    passed.insert(threshold);
                }
            }
        }
        EXPECT_GE(passed.size(), 4) << name;
    }
}

TEST(Drawing, DenseCallsHaveNoGapsAndComeInEveryShapeAtAndPastEachThreshold) {
    const DeviceFacts facts = host_facts();
    std::string aims;
    for (const Candidate& one :
         hunt_targets({"gemm"}).at(0)->draw({1, Scale::dense, 200, {nullptr}}, facts)) {
        const Aim aim = one.recipe->profile(one).aim;
        EXPECT_EQ(aim.scale, Scale::dense);
        aims += aim.text + '\n';
        u64 most_bytes = 0;
        for (const Buffer& buffer : one.plan.operands()) {
            const Shape& shape = buffer.operand.value().shape;
            EXPECT_EQ(shape.extent(), shape.elements_in_use()) << aim.text;
            most_bytes = std::max(most_bytes, buffer.bytes);
        }
        EXPECT_GE(most_bytes, u64{1} << 31) << aim.text;
        EXPECT_TRUE(!has(aim.text, " at ") ||
                    std::ranges::any_of(one.plan.operands(),
                                        [](const Buffer& buffer) {
                                            return buffer.bytes >= u64{1} << 31 &&
                                                   std::has_single_bit(buffer.bytes);
                                        }))
            << aim.text;
    }
    for (const char* const part :
         {"thin", "tall", "wide", "square", "batched", "at 2^31 elements", "past 2^31 elements",
          "at 2^32 elements", "past 2^32 elements", "past 2^31 bytes", "past 2^32 bytes"}) {
        EXPECT_TRUE(has(aims, part));
    }
}

TEST(Drawing, AWideStridesDenseTwinsSpanAsMuchAndTheFirstKeepsItsLeadingDimension) {
    constexpr i64 kUnplanned = 0;
    const DeviceFacts facts = host_facts();
    const auto twins_of = [&](const char* name, std::string_view stride, BufferId operand) {
        const Probe& routine = find_probe(name);
        Call call{&routine, std::vector<Pick>(routine.parameters.size())};
        for (const Parameter& parameter : routine.parameters) {
            call.picks[routine.position_of(parameter)] =
                parameter.default_value.empty() ? Pick{48} : Pick{};
        }
        call.stretch = {routine.position_of(*routine.find(stride)), operand, kSpanThresholds[0]};
        const PlannedCall wide = plan_call(call, facts).value();
        std::vector<i64> strides{wide.number(stride)};
        for (Call& twin : dense_twins(call, wide.job.params, wide.plan)) {
            const std::optional<PlannedCall> planned = plan_call(twin, facts);
            if (!planned) {
                strides.push_back(kUnplanned);
                continue;
            }
            const PlannedCall& dense = *planned;
            const Shape& shape = dense.plan.buffers[operand].operand.value().shape;
            EXPECT_EQ(shape.extent(), shape.elements_in_use());
            EXPECT_GE(dense.plan.buffers[operand].bytes, wide.plan.buffers[operand].bytes);
            strides.push_back(dense.number(stride));
        }
        return strides;
    };
    const std::vector<i64> of_gemm = twins_of("gemm", "ldc", 2);
    ASSERT_GE(of_gemm.size(), 4);
    EXPECT_EQ(of_gemm[1], of_gemm[0]);
    // Only the last, a batch of large squares, cannot be planned.
    EXPECT_EQ(std::ranges::find(of_gemm, kUnplanned), of_gemm.end() - 1);
    // No square with the same leading dimension fits.
    const std::vector<i64> of_syr2k = twins_of("syr2k", "ldc", 2);
    ASSERT_EQ(of_syr2k.size(), 3);
    EXPECT_EQ(of_syr2k[1], kUnplanned);
    EXPECT_GT(of_syr2k[2], 1 << 14);
    // A dense factorization has no small call to be held against.
    EXPECT_EQ(twins_of("getrf", "lda", 0).size(), 1);
}
