// Builds the reproducer of a run's first case, and runs it on the stand-ins.
#pragma once

#include "program.h"

#include "support/text.h"

class ReproducerTest : public ProgramTest {
protected:
    ReproducerTest() { use_libraries_in(build_folder() / "fake-toolkit"); }

    void use_libraries_in(const std::filesystem::path& toolkit) {
        use_fake_driver();
        device_flags = {"--toolkit", toolkit};
        libraries_ = environment["LD_LIBRARY_PATH"] + ":" + (toolkit / "lib").string();
    }

    void build_with(const std::filesystem::path& programs) {
        const Finished bundled = culimit({"bundle", "run", "--case", report()["cases"][0]["id"]});
        ASSERT_EQ(bundled.code, 0) << bundled.err;
        shell("rm -rf b case && unzip -q run/bundle.zip -d b && mv b/01-* case");
        compile_with(programs);
    }

    // Builds case/repro.cu with the line in its header, and the nvcc in that folder.
    void compile_with(const std::filesystem::path& programs) {
        const std::string header = culimit::read_lines(folder.path() / "case/repro.cu").at(1);
        // A run on the host device has no GPU, and some kernels need a recent one.
        const std::string line =
            culimit::replaced(header.substr(std::string("// Build: ").size()), "=native", "=sm_90");
        const Finished built = shell(culimit::formatted(
            "cd case && LIBRARY_PATH={} PATH={}:$PATH {}", culimit::shell_quoted(libraries_),
            culimit::shell_quoted(programs.string()), line));
        ASSERT_EQ(built.code, 0) << built.err;
    }

    void build_for_cpu() { build_with(std::filesystem::path(stand_in_nvcc()).parent_path()); }

    Finished run_reproducer() {
        Words command{"env"};
        for (const auto& [name, value] : environment) {
            command.push_back(culimit::formatted("{}={}", name, value));
        }
        command.insert(command.end(), {"LD_LIBRARY_PATH=" + libraries_, "case/repro"});
        return shell(culimit::shell_command(command));
    }

private:
    std::string libraries_;
};
