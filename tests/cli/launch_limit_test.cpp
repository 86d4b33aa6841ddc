#include "program.h"

namespace {

class LaunchLimits : public ProgramTest {
protected:
    json row(const std::string& name) {
        const json limits = report()["limits"];
        const auto found = std::find_if(limits.begin(), limits.end(),
                                        [&](const json& one) { return one["name"] == name; });
        return found != limits.end() ? *found : json();
    }
};

} // namespace

TEST_F(LaunchLimits, AnInjectedFaultIsFoundAndWhatTheDeviceLacksIsSkipped) {
    run_cases(R"({"probe": "launch_limit", "params": {"amount": 100}, "inject": {"corrupt": 99},
                  "sweep": {"resource": ["dynamic_shared", "threads_with_registers", "constant", "cluster", "cooperative"]}})");
    EXPECT_EQ(verdicts(),
              "fail:wrong_result fail:wrong_result skip:not_run skip:not_run skip:not_run");
    EXPECT_EQ(report()["cases"][1]["first_bad"], 99);
    EXPECT_FALSE(report().contains("limits"));
}

TEST_F(LaunchLimits, TheTableShowsWhereADeviceDisagreesWithItself) {
    use_fake_driver();
    environment["FAKE_KERNEL_THREADS"] = "640";
    const Finished run =
        culimit({"run", "launch-limits", "grid", "--toolkit", "embedded", "--out", "run"});
    EXPECT_EQ(run.code, 1);
    EXPECT_EQ(row("threads_with_registers"), json({{"name", "threads_with_registers"},
                                                   {"reported", 640},
                                                   {"measured", 641},
                                                   {"agrees", false}}));
    EXPECT_EQ(row("dynamic_shared")["measured"], 227 * 1024);
    for (const char* const name : {"dynamic_shared", "grid_y", "block_z", "block_threads"}) {
        EXPECT_EQ(row(name)["agrees"], true) << name;
    }
    EXPECT_FALSE(row("grid_x").contains("agrees")) << "the largest grid was not tried";
    EXPECT_TRUE(
        has(culimit({"report", "run"}).out, "| threads_with_registers | 640 | 641 | none | NO |"));
}

// The compiler is real, so its limits are.
TEST_F(LaunchLimits, ThoseOfTheCompilerAreFound) {
    use_fake_nvrtc();
    run_cases(R"({"name": "s", "probe": "launch_limit", "params": {"resource": "static_shared"},
                  "sweep": {"amount": [49152, 49153]}},
                 {"name": "c", "probe": "launch_limit", "params": {"resource": "constant"},
                  "sweep": {"amount": [65536, 65537]}},
                 {"name": "p", "probe": "launch_limit", "params": {"resource": "parameters"},
                  "sweep": {"amount": [4096, 32765]}})");
    EXPECT_EQ(verdicts(), "pass:ok fail:refused pass:ok fail:refused pass:ok fail:refused");
    EXPECT_EQ(row("static_shared")["agrees"], true);
    EXPECT_EQ(row("constant")["agrees"], true);
    EXPECT_EQ(row("parameters"),
              json({{"name", "parameters"}, {"measured", 4096}, {"first_bad", 32765}}));
}
