// The readers of what was ordered, and of the kernel log.
#include "runner/record/kernel_log.h"
#include "scenario/spec_reader.h"
#include "tests/assertions.h"

using namespace culimit;

TEST(Spec, IsReadAsPeopleTypeIt) {
    const Spec spec =
        parse_spec("\xef\xbb\xbf{ // order 7\r\n"
                   R"("GPUs": "8", "model": " H100 ", "memory": "80 GB", "power_limit_w": "700 W",
                                    "pcie": {"generation": "Gen5", "width": "x16"}, "infiniband": {"gbit_per_s": 400},})",
                   "spec.json");
    EXPECT_EQ(spec.gpus, 8);
    EXPECT_EQ(spec.model, "H100");
    EXPECT_EQ(spec.memory, 80'000'000'000);
    EXPECT_EQ(spec.power_limit_w, 700);
    EXPECT_EQ(spec.pcie_generation(), 5);
    EXPECT_EQ(spec.pcie_width(), 16);
    EXPECT_EQ(spec.infiniband.value_or(OrderedPorts{0}).ports, 1);
    EXPECT_FALSE(spec.ecc || spec.nvlinks || spec.multiprocessors);
}

TEST(Spec, AMistakeIsNamedWithItsPlace) {
    for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"({"nvlink": 18})", "did you mean 'nvlinks'?"},
             {R"({"memory": 80})", "give it a unit"},
             {R"({"gpus": 7.5})", "must be a whole number"},
             {R"({"gpus": 0})", "must be from 1"},
             {R"({"model": " "})", "is empty"},
             {R"({"pcie": {"lanes": 16}})", "'lanes'"},
             {R"({"pcie": 5})", "pcie"},
             {"[8]", "object"}}) {
        const std::string message =
            error_of<InputError>([own = text] { parse_spec(own, "spec.json"); });
        EXPECT_TRUE(has(message, "spec.json:1"));
        EXPECT_TRUE(has(message, cause));
    }
}

TEST(KernelLog, GivesEachGpusXidsInEveryFormOfLine) {
    const std::vector<LoggedXid> xids = xids_in_log(
        "<4>[   10.000000] NVRM: Xid (PCI:0000:3b:00): 79, pid='<unknown>', GPU has fallen off the "
        "bus.\n"
        "<4>[   12.000000] NVRM: Xid (PCI:0000:3b:00): no number\n"
        "Jan  2 10:00:00 n1 kernel: NVRM: Xid (0000:03:00): 14, Channel 00000001\r\n"
        "[Sat Jan  2 10:00:01 2027] NVRM: Xid (PCI:0001:9B:00 GPU-I:05): 94, Contained\n"
        "<4>[   40.000000] NVRM: Xid (PCI:0000:3b:00): 79\n"
        "NVRM: Xid (",
        100);
    ASSERT_EQ(xids.size(), 3);
    EXPECT_EQ(xids[0].xid, 14);
    EXPECT_FALSE(xids[0].seconds_ago);
    EXPECT_EQ(xids[1].count, 2);
    EXPECT_EQ(xids[1].seconds_ago, 60);
    EXPECT_TRUE(xids[2].is_of("0001:9B:00.0"));
    EXPECT_FALSE(xids[2].is_of("0000:9B:00.0"));
}
