// Failures at sizes that no test can allocate, described to the diagnosis.
#include "runner/diagnosis/diagnosis.h"

#include "model/user_code/call.h"
#include "probes/probe.h"
#include "tests/assertions.h"
#include "worker/host/host_device.h"

using namespace culimit;

namespace {

constexpr u64 k2To31 = u64{1} << 31;
constexpr u64 k2To32 = u64{1} << 32;

// The kinds of cause found for one output of that many elements, with a thread for each.
std::string causes_of(ElementType type, u64 count, const Observation& seen,
                      const Named<Scalar>& vars = {}) {
    Plan plan{.subject = CodeSubject{
                  {.arguments = {{.name = "out", .type = type, .count = count, .expect = "1"}}}}};
    plan.add({"out", type, count * size_of(type)});
    plan.test(Launch{"k", linear_launch(count, 256)});
    std::vector<std::string> kinds;
    for (const Diagnosis& found : diagnose(plan, vars, host_facts(), seen)) {
        kinds.emplace_back(name_of(found.kind));
    }
    return joined(kinds, " ");
}

Observation wrong(u64 first, u64 end, bool is_unwritten) {
    return {.outcome = Outcome::wrong_result,
            .check = CheckKind::exact,
            .buffer = "out",
            .mismatches = end - first,
            .unwritten = is_unwritten ? end - first : 0,
            .first_bad = first,
            .last_bad = end - 1};
}

} // namespace

TEST(Diagnosis, AWrapIsNamedOnlyAtItsExactLimit) {
    using enum ElementType;
    const u64 count = k2To32 + 1000000;
    EXPECT_EQ(causes_of(uint8, count, wrong(k2To31, count, false)), "signed_wrap");
    EXPECT_EQ(causes_of(uint8, count, wrong(k2To32, count, false)), "unsigned_wrap");
    EXPECT_EQ(causes_of(f64, count, wrong(k2To31 / 8, count, false)), "signed_wrap");
    EXPECT_EQ(causes_of(uint8, count, wrong(k2To31 + 1, count, false)), "");
    EXPECT_EQ(causes_of(uint8, count, wrong(k2To31 / 8, count, false)), "");
}

TEST(Diagnosis, ARowThatStartsPastTheLimitNeedsItsStride) {
    const u64 count = u64{50000} * 100000;
    const Observation seen = wrong(u64{42950} * 100000, count, false);
    EXPECT_EQ(causes_of(ElementType::uint8, count, seen, {{"cols", i64{100000}}}), "unsigned_wrap");
    EXPECT_EQ(causes_of(ElementType::uint8, count, seen, {{"cols", i64{99999}}}), "");
}

TEST(Diagnosis, AByteCountThatWrappedLeavesTheRestUnwritten) {
    const u64 count = u64{24000} * 100000;
    const u64 kept = count * 4 % k2To32 / 4;
    EXPECT_EQ(causes_of(ElementType::f32, count, wrong(kept, count, true)), "unsigned_wrap");
    EXPECT_EQ(causes_of(ElementType::f32, count, wrong(kept + 1, count, true)), "dropped_tail");
}

TEST(Diagnosis, AFaultSuggestsAWrapOnlyInABufferThatIsLargeEnough) {
    const Observation fault{.outcome = Outcome::fault, .error = "CUDA_ERROR_ILLEGAL_ADDRESS"};
    EXPECT_EQ(causes_of(ElementType::uint8, k2To31 + 1, fault), "signed_wrap stray_access");
    EXPECT_EQ(causes_of(ElementType::uint8, k2To31, fault), "stray_access");
}

TEST(Diagnosis, AnErrorThatFitsNothingGetsNoGuess) {
    EXPECT_EQ(causes_of(ElementType::int32, 100000, wrong(777, 778, false)), "");
    EXPECT_EQ(causes_of(ElementType::int32, 100000, wrong(777, 778, true)), "");
}

TEST(Diagnosis, NoCauseIsListedTwice) {
    const Observation fault{.outcome = Outcome::fault, .error = "CUDA_ERROR_ILLEGAL_ADDRESS"};
    EXPECT_EQ(causes_of(ElementType::f32, k2To31 + 1, fault), "signed_wrap stray_access");
}

TEST(Diagnosis, AMisalignedAccessNamesTheBufferWithAnOffset) {
    Plan plan{.subject = CodeSubject{{.arguments = {{.name = "in", .count = 8}}}}};
    plan.add({.name = "in", .type = ElementType::f32, .bytes = 32, .offset_bytes = 24});
    const std::vector<Diagnosis> found =
        diagnose(plan, {}, host_facts(),
                 {.outcome = Outcome::fault, .error = "CUDA_ERROR_MISALIGNED_ADDRESS"});
    ASSERT_EQ(found.size(), 1);
    EXPECT_TRUE(has(found[0].text, "'in' leaves it aligned to only 8 bytes"));
}

TEST(Diagnosis, ALaunchersRefusalIsHeldAgainstItsSizes) {
    const auto cause_at = [](u64 size, const std::string& reason) {
        const std::vector<Diagnosis> found =
            diagnose({.subject = CodeSubject{}}, {{"n", static_cast<i64>(size)}}, host_facts(),
                     {Outcome::refused, reason});
        return found.size() == 1 ? name_of(found[0].kind) : "";
    };
    EXPECT_EQ(cause_at(k2To31 - 255, "it left pending cudaErrorInvalidConfiguration"),
              "signed_wrap");
    EXPECT_EQ(cause_at(65536, "CUDA error: invalid argument"), "grid_limit");
    EXPECT_EQ(cause_at(k2To31 - 255, "it raised TypeError"), "");
}
