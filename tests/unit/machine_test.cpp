// What is read from the file system: toolkit layouts and the host's memory.
#include "support/host_memory.h"
#include "tests/assertions.h"
#include "tests/temporary_folder.h"
#include "worker/toolkit/toolkit.h"

using namespace culimit;

TEST(Toolkit, EveryLayoutIsKnownByItsLibraries) {
    for (const char* const library :
         {"targets/x86_64-linux/lib/libnvrtc.so.12.4.127", "lib64/libnvrtc.so.11.2",
          "lib/x86_64-linux-gnu/libnvrtc.so.12", "lib/libnvrtc.so.11.8.89", "libnvrtc.so.13",
          "nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
          "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13"}) {
        const TemporaryFolder root;
        root.write(library, "");
        const Toolkit toolkit = toolkit_at(root.path());
        ASSERT_NE(toolkit.library("nvrtc"), nullptr) << library;
        EXPECT_EQ(*toolkit.library("nvrtc"), root.path() / library);
    }
}

TEST(Toolkit, NothingIsBorrowedFromAWheelOfAnotherVersion) {
    const TemporaryFolder root;
    root.write("nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "");
    root.write("nvidia/cu13/lib/libcublas.so.13", "");
    const Toolkit toolkit = toolkit_at(root.path() / "nvidia");
    EXPECT_NE(toolkit.library("nvrtc"), nullptr);
    EXPECT_EQ(toolkit.library("cublas"), nullptr);
}

TEST(HostMemory, IsHeldToTheTightestCgroupAbove) {
    const TemporaryFolder root;
    root.write("proc/meminfo", "MemTotal:  1000 kB\nMemAvailable:  800 kB\n");
    EXPECT_EQ(read_host_memory(root.path()).available, 800 * kKiB);
    root.write("proc/self/cgroup", "0::/job/step\n");
    root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
    root.write("sys/fs/cgroup/job/memory.max", "5000\n");
    root.write("sys/fs/cgroup/job/memory.current", "3000\n");
    root.write("sys/fs/cgroup/job/memory.stat", "anon 2500\ninactive_file 500\n");
    EXPECT_EQ(read_host_memory(root.path()).total, 5000);
    EXPECT_EQ(read_host_memory(root.path()).available, 2500);
}
