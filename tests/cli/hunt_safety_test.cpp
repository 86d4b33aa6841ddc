// A hunt among faults, hangs and kills.
#include "hunts.h"

#include <csignal>
#include <set>

namespace {

class HuntSafety : public HuntTest {
protected:
    // The stand-in faults where the columns of its second factor are 2^27 bytes apart.
    Words knowing_the_fault(Words flags = {}) {
        folder.write("known.json", R"({"faults": [{"name": "far-columns", "note": "It faults.",
            "probe": "gemm", "outcome": "fault", "when": "max(pitch.A, pitch.B) >= 2^27"}]})");
        flags.insert(flags.end(), {"gemm", "--known", "known.json"});
        return flags;
    }
};

} // namespace

TEST_F(HuntSafety, AFaultEndsItsKernelsCasesAndMaxFaultsEndTheHunt) {
    const Finished run = hunt("faulting", 500, {"gemm", "--max-faults", "2"});
    EXPECT_EQ(run.code, 1);
    const json saved = report();
    EXPECT_EQ(count_of(saved, "fault"), 2);
    EXPECT_TRUE(has(saved["stopped"], "--max-faults is 2"));
    EXPECT_EQ(saved["findings"].size(), 2);
    EXPECT_TRUE(has(run.out, "It was not repeated, which needs --allow-faults."));

    // The stand-in has four families of kernels, and each faults once at most.
    hunt("faulting", 40, {"gemm", "--max-faults", "9"}, "on");
    EXPECT_TRUE(has(report("on")["coverage"].dump(), "their kernel has faulted the GPU"));
    EXPECT_LE(count_of(report("on"), "fault"), 4);
}

TEST_F(HuntSafety, AGpuFaultThatIsHeardBetweenTurnsAccusesNoCall) {
    use_lanes();
    environment["FAKE_KERNEL"] = "verify_Product";
    environment["FAKE_EFFECT"] = "fault";
    // With more cases, another might have its turn just then.
    hunt("", 1, {"gemv", "--max-faults", "1"});
    const json saved = report();
    int unexplained = 0;
    for (const json& one : saved["cases"]) {
        if (one.value("reason", "").find("so the cause is not known") != std::string::npos) {
            ++unexplained;
            EXPECT_EQ(one["outcome"], "fault");
            EXPECT_EQ(one["verdict"], "error");
            EXPECT_FALSE(
                has(saved.value("findings", json::array()).dump(), one["id"].get<std::string>()));
        }
    }
    EXPECT_GE(unexplained, 1);
}

TEST_F(HuntSafety, AGpuFaultAmongManyCasesIsLaidOnItsOwnAndASeedStillGivesOneSequence) {
    use_lanes();
    const auto outcomes_of = [&](const char* run) {
        hunt("faulting", 30, {"gemm", "--max-faults", "9"}, run);
        const json saved = report(run);
        Words outcomes;
        for (const json& one : saved["cases"]) {
            outcomes.push_back(one["id"].get<std::string>() + one["outcome"].get<std::string>());
        }
        return outcomes;
    };
    EXPECT_EQ(outcomes_of("run"), outcomes_of("again"));
    EXPECT_GE(count_of(report(), "fault"), 1);
    EXPECT_EQ(report()["summary"]["error"], 0);
    culimit({"run", "run/findings.json", "--allow-faults", "--out", "alone", device_flags[0],
             device_flags[1]});
    EXPECT_EQ(count_of(report("alone"), "fault"), report()["findings"].size());
}

TEST_F(HuntSafety, AnXidIsNotLaidOnACaseThatRanBesideIt) {
    use_machine("plain", {{"later", {{"xid", 31}}}});
    environment["FAKE_KERNEL"] = "fill_Factor";
    environment["FAKE_EFFECT"] = "mark";
    hunt("", 30);
    const json xid = report()["telemetry"]["xids"].at(0);
    EXPECT_EQ(xid["xid"], 31);
    EXPECT_FALSE(xid.contains("during"));
}

TEST_F(HuntSafety, AKnownFaultIsAvoidedUnlessFaultsAreAllowed) {
    const Finished careful = hunt("faulting", 50, knowing_the_fault());
    EXPECT_EQ(careful.code, 0) << careful.out;
    EXPECT_TRUE(has(folder.read("run/report.html"), "far-columns: the known bug would fault"));
    EXPECT_TRUE(has(report()["coverage"]["left_out"].dump(), "far-columns"));

    EXPECT_EQ(hunt("faulting", 50, knowing_the_fault({"--allow-faults"}), "bold").code, 0);
    const json findings = report("bold")["findings"];
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings[0]["known"], "far-columns");
    EXPECT_EQ(findings[0]["outcome"], "fault");
    EXPECT_EQ(findings[0]["failed_repeats"], 1);
}

TEST_F(HuntSafety, ATimeOutEndsOnlyItsRoutine) {
    use_lanes();
    EXPECT_EQ(hunt("hanging", 500, {"gemm", "spmm", "--timeout", "2s"}).code, 1);
    const json saved = report();
    EXPECT_EQ(count_of(saved, "timeout"), 2);
    for (const char* const routine : {"gemm", "spmm"}) {
        EXPECT_TRUE(has(saved["coverage"]["routines"][routine]["ended"], "did not return in time"));
    }
    EXPECT_EQ(saved["findings"].size(), 2);
}

TEST_F(HuntSafety, AKillLosesNoFindingAndResumeGoesOn) {
    environment["FAKE_BLAS"] = "planted";
    const pid_t process = start(hunt_command(600, {"gemm"}));
    ASSERT_TRUE(eventually([&] {
        return folder.holds("run/journal.jsonl") &&
               has(folder.read("run/journal.jsonl"), "nearest_ok");
    }));
    kill(process, SIGKILL);
    finish(process);
    EXPECT_TRUE(has(culimit({"report", "run", "--format", "markdown"}).out, "wrong results once"));

    EXPECT_EQ(culimit({"hunt", "--resume", "run"}).code, 1);
    const json saved = report();
    EXPECT_EQ(saved["complete"], true);
    EXPECT_GE(saved["cases"].size(), 600);
    std::set<std::string> causes;
    for (const json& finding : saved["findings"]) {
        EXPECT_TRUE(causes.insert(finding["cause"]).second) << finding;
    }
    EXPECT_TRUE(causes.contains("gemm: wrong_result with a wide output, in tiled"));
    EXPECT_TRUE(causes.contains("gemm: wrong_result with a wide input, in thin"));
    EXPECT_TRUE(has(folder.read("run/findings.json"), "1-neighbour"));
}
