// The hunt of the compiler and its cases, on the stand-in for NVRTC. That builds programs in C++
// with the host's compiler under UBSan, and can plant bugs; see fake_nvrtc/programs.h.
#include "program.h"

#include "model/compiler/generator.h"
#include "support/files.h"

namespace {

constexpr const char* kSumInMax = "a = input.s32(1); b = input.s32(2); s = add.s32(a, b); "
                                  "m = max.s32(s, b); output.s32(m)";

long programs_with_abs_of_negation(culimit::u64 batch) {
    using namespace culimit::compiler;
    const auto programs =
        random_programs(Language::cpp, usable_operations(Language::cpp, 90), batch, 24);
    return std::ranges::count_if(programs, [](const auto& program) {
        return std::ranges::any_of(program.statements, [&](const Statement& one) {
            return one.operation->family == "abs" && one.operands[0].from &&
                   program.statements[*one.operands[0].from].operation->family == "neg";
        });
    });
}

class CompilerHunt : public ProgramTest {
protected:
    CompilerHunt() { use_fake_nvrtc(); }

    // The first 25 cases check the operations alone.
    Finished hunt(int cases, Words words = {}) {
        words.insert(words.begin(), {"hunt", "compiler", "--budget", "10m", "--max-cases",
                                     std::to_string(cases), "--out", "run"});
        words.insert(words.end(), device_flags.begin(), device_flags.end());
        return culimit(words);
    }

    static std::string program_case(const std::string& text) {
        return json{{"probe", "program"}, {"params", {{"program", text}}}}.dump();
    }

    void know(const json& changes) {
        json entry{
            {"name", "ours"}, {"probe", "program"}, {"outcome", "wrong_result"}, {"note", "Ours."}};
        entry.update(changes);
        folder.write("known.json", json{{"faults", {entry}}}.dump());
    }

    std::string verdict_of(const std::string& text) {
        std::filesystem::remove_all(folder.path() / "run");
        run_cases(program_case(text), {"--known", "known.json"});
        return verdicts();
    }
};

} // namespace

TEST_F(CompilerHunt, TheTableAgreesWithTheHostsCompilerAndASoundOneIsNotAccused) {
    const Finished done = hunt(36);
    EXPECT_EQ(done.code, 0) << done.out;
    const json saved = report();
    EXPECT_TRUE(saved["findings"].empty());
    EXPECT_GE(saved["coverage"]["programs"], 150);
    EXPECT_GT(saved["coverage"]["operations"], 6000);
    // The stand-in refuses all PTX, and no C++.
    for (const json& left_out : saved["coverage"]["left_out"]) {
        EXPECT_TRUE(has(left_out["reason"], "in ptx, these operations were refused"));
    }
    EXPECT_TRUE(has(done.out, "operations of the compiler left out"));
}

TEST_F(CompilerHunt, APlantedMiscompileIsShrunkExplainedAndReplayed) {
    environment["FAKE_MISCOMPILE"] = "sum_in_max wrong_alone";
    const Finished done = hunt(42);
    EXPECT_EQ(done.code, 1) << done.out;
    const json saved = report();
    ASSERT_FALSE(saved["findings"].empty());
    for (const json& finding : saved["findings"]) {
        const std::string program = finding["case"]["params"]["program"];
        EXPECT_EQ(finding["target"], "compiler");
        EXPECT_EQ(finding["call"], "ptxas");
        EXPECT_EQ(finding["language"], "c++");
        EXPECT_TRUE(has(finding["pattern"], "(add.")) << program;
        EXPECT_TRUE(has(finding["source"], " + "));
        EXPECT_TRUE(has(finding["workaround"], "XOR v"));
        EXPECT_LE(std::ranges::count(program, ';'), 5) << program;
    }
    // An operation that is wrong alone is no accusation, and no program then has it.
    EXPECT_EQ(saved["summary"]["error"], 1);
    EXPECT_TRUE(has(saved["coverage"]["left_out"].dump(), "even alone: brev.u32\""));

    json other = saved;
    other["findings"][0]["pattern"] = "abs.32(neg.32)";
    std::filesystem::create_directory(folder.path() / "other");
    folder.write("other/report.json", other.dump());
    EXPECT_TRUE(has(culimit({"compare", "run", "other"}).out, "not found"));

    Words replay{"run", "run/findings.json", "--out", "again"};
    replay.insert(replay.end(), device_flags.begin(), device_flags.end());
    culimit(replay);
    EXPECT_EQ(report("again")["summary"]["fail"], saved["findings"].size());
}

TEST_F(CompilerHunt, ACrashOfTheCompilerCostsOneProgramAndIsShrunk) {
    environment["FAKE_MISCOMPILE"] = "crash";
    culimit::u64 number = 0;
    while (programs_with_abs_of_negation(number) != 1) {
        ++number;
    }
    run_cases(json{{"probe", "programs"}, {"params", {{"batch", number}}}}.dump());
    const json batch = report()["cases"][0];
    EXPECT_EQ(verdicts(), "fail:crash");
    EXPECT_EQ(batch["details"]["programs"], 23);
    EXPECT_TRUE(has(batch["details"].dump(), "(v0); v2 = abs.s"));
}

TEST_F(CompilerHunt, ALoopThatLosesItsFirstExitEndsByItsSecond) {
    environment["FAKE_MISCOMPILE"] = "endless";
    run_cases(program_case("n = input.u32(0); x = variable.s32(0); i = loop_down.s32(n); "
                           "j = loop_from.u32(n, n); y = add.s32(x, 1); set.s32(x, y); end; end; "
                           "output.s32(x)"));
    const json result = report()["cases"][0];
    EXPECT_TRUE(has(result["reason"], "it gave 225 and not 0"));
    // The stand-in has this bug without its optimizer too, and compiles no PTX to compare with.
    EXPECT_EQ(result["details"]["stage"], "nvvm");
}

TEST_F(CompilerHunt, AKnownEntryExcusesOnlyWhatMeetsItsPattern) {
    environment["FAKE_MISCOMPILE"] = "sum_in_max";
    know({{"pattern", "max.32(add)"}});
    EXPECT_EQ(verdict_of(kSumInMax), "known:wrong_result");
    EXPECT_EQ(verdict_of(culimit::replaced(kSumInMax, "max", "min")), "fail:wrong_result");
    // It is wrong where the sum does not wrap, too.
    know({{"pattern", "max.32(add[wraps])"}});
    EXPECT_EQ(verdict_of(kSumInMax), "fail:wrong_result");
}

TEST_F(CompilerHunt, AKnownEntrysVersionsHoldOnlyWhereItWasTested) {
    environment["FAKE_MISCOMPILE"] = "sum_in_max";
    json entry{
        {"pattern", "max(add)"}, {"component", "nvrtc"}, {"before", "11"}, {"tested_on", "sm_90"}};
    know(entry);
    EXPECT_EQ(verdict_of(kSumInMax), "fail:wrong_result");
    entry["tested_on"] = "sm_80";
    know(entry);
    EXPECT_EQ(verdict_of(kSumInMax), "known:wrong_result");
    EXPECT_TRUE(has(report()["cases"][0]["reason"], "It had not been tested on sm_90 before."));
    know({{"pattern", "max(ad)"}});
    const Finished refused = run_cases(program_case(kSumInMax), {"--known", "known.json"});
    EXPECT_EQ(refused.code, 2);
    EXPECT_TRUE(has(refused.err, "known.json:1:"));
    EXPECT_TRUE(has(refused.err, "'ad' fits no operation"));
}

TEST_F(CompilerHunt, AReproducerIsShortAndNvccBuildsIt) {
    environment["FAKE_MISCOMPILE"] = "sum_in_max";
    run_cases(program_case("a = parameter.s16(1); f = parameter.f32(0x3f800000); b = input.s16(2); "
                           "s = add.s16(a, b); m = max.s16(s, b); output.s16(m); output.f32(f)"));
    ASSERT_EQ(culimit({"bundle", "run", "--out", "b.zip"}).code, 0);
    ASSERT_EQ(shell("unzip -qj b.zip '*/repro.cu' '*/ISSUE.md'").code, 0);
    const std::string source = culimit::read_file(folder.path() / "repro.cu", culimit::kMiB);
    EXPECT_LE(std::ranges::count(source, '\n'), 40);
    EXPECT_TRUE(has(source, "is done on unsigned types, which wrap."));
    EXPECT_TRUE(has(source, "// Workaround: XOR v3 with a zero"));
    EXPECT_TRUE(has(culimit::read_file(folder.path() / "ISSUE.md", culimit::kMiB),
                    "## Why the answer is well defined"));
    const Finished built = shell(test_toolkits().front() +
                                 "/bin/nvcc -std=c++17 -arch=sm_90 --fmad=false -w -c repro.cu");
    EXPECT_EQ(built.code, 0) << built.err;
}

TEST_F(CompilerHunt, ASpoiltResultIsCaughtAndTheHostDeviceSkips) {
    json one = json::parse(program_case(kSumInMax));
    one["inject"] = {{"corrupt", 700}};
    run_cases(one.dump());
    EXPECT_EQ(report()["cases"][0]["mismatches"], 1);
    const Finished on_host = culimit({"hunt", "compiler", "--device", "host", "--out", "host"});
    EXPECT_EQ(on_host.code, 3);
    EXPECT_TRUE(has(on_host.out, "the host device cannot run what NVRTC compiles"));
}
