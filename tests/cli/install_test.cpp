// What `cmake --install` and the packages deliver, used outside the checkout.
#include "manual_links.h"
#include "program.h"

#include "support/text.h"

namespace {

class Install : public ProgramTest {
protected:
    void expect_whole(const std::string& prefix) {
        for (const char* const file :
             {"culimit/schemas/scenario.schema.json", "culimit/schemas/report.schema.json",
              "bash-completion/completions/culimit", "doc/culimit/LICENSE", "doc/culimit/NOTICE"}) {
            EXPECT_TRUE(folder.holds(prefix + "/share/" + file)) << prefix << file;
        }
        EXPECT_EQ(broken_links(folder.path() / prefix / "share/doc/culimit"), Words{});
        const Finished run =
            shell("cd $(mktemp -d -p .) && ../" + prefix +
                  "/bin/culimit run vector-add --filter '*/memory/*' --device host");
        EXPECT_EQ(run.code, 0) << run.out << run.err;
    }

    // The last word is the one being typed.
    std::string completions_of(const std::string& words) {
        folder.write("complete.sh",
                     "PATH=p/bin:$PATH; . p/share/bash-completion/completions/culimit\n"
                     "COMP_WORDS=(" +
                         words +
                         "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                         "_culimit; printf %s \"${COMPREPLY[*]}\"");
        return shell("bash complete.sh").out;
    }

    std::string build = culimit::shell_quoted(build_folder().string());
};

} // namespace

TEST_F(Install, AnInstalledCopyRunsAndCompletesItsWords) {
    ASSERT_EQ(shell("cmake --install " + build + " --prefix $PWD/p").code, 0);
    expect_whole("p");
    folder.write("quite mine.json", "");
    EXPECT_EQ(completions_of("culimit b"), "bisect bundle");
    EXPECT_EQ(completions_of("culimit run --max-m"), "--max-memory --max-managed");
    EXPECT_EQ(completions_of("culimit run --san"), "--sanitize");
    EXPECT_EQ(completions_of("culimit run qui"), "quick quite mine.json");
    EXPECT_EQ(completions_of("culimit check gemm"), "gemm-dense gemm-fused gemm");
    EXPECT_EQ(completions_of("culimit report r --format ''"), "junit markdown html");
}

TEST_F(Install, TheScriptRunsQuickOnlyWhereNothingElseIsNamed) {
    folder.write("common.sh", "build=. ; configure() { :; }; build_targets() { :; }");
    folder.write("culimit", "#!/bin/sh\nprintf %s \"$*\"");
    std::filesystem::copy("scripts/run", folder.path());
    const auto words_for = [&](const std::string& words) {
        return shell("chmod +x culimit && ./run --device host " + words).out;
    };
    EXPECT_EQ(words_for("--out r mine.json"), "run --device host --out r mine.json");
    EXPECT_EQ(words_for("--strict mine.json"), "run --device host --strict mine.json");
    EXPECT_EQ(words_for("--out r"), "run quick --device host --out r");
    EXPECT_EQ(words_for("--sanitize racecheck"), "run quick --device host --sanitize racecheck");
}

TEST_F(Install, BothPackagesHoldAProgramThatNeedsOnlyTheCLibrary) {
    if (shell("command -v dpkg-shlibdeps").code != 0) {
        GTEST_SKIP() << "this system has no dpkg";
    }
    const Finished packed =
        shell("cpack --config " + build +
              "/CPackConfig.cmake -B $PWD && mkdir tar && "
              "tar xf culimit-*.tar.gz -C tar --strip-components=1 && dpkg -x culimit_*.deb deb");
    ASSERT_EQ(packed.code, 0) << packed.err;
    expect_whole("tar");
    expect_whole("deb/usr");
    EXPECT_EQ(shell("dpkg -f culimit_*.deb Depends | sed 's/ ([^)]*)//g'").out, "libc6\n");
}

TEST_F(Install, EveryMissingBuildPackageIsNamedAtOnce) {
    const Finished configured =
        shell(culimit::shell_command({"cmake", "-S", std::filesystem::current_path(), "-B", "b",
                                      "-DCMAKE_IGNORE_PATH=/usr/include"}));
    EXPECT_NE(configured.code, 0);
    EXPECT_TRUE(
        has(configured.err, "apt-get install libcli11-dev nlohmann-json3-dev rapidjson-dev"));
}
