// A trial's source, built by the host's compiler with its sanitizer, must give the sheet's answers.
#include "support/shared_library.h"
#include "tests/assertions.h"
#include "tests/temporary_folder.h"
#include "worker/executor/trial_run.h"

using namespace culimit;

namespace {

constexpr std::string_view kCudaBuiltIns = R"(
#define __device__
#define __global__
#define __forceinline__
struct { unsigned x; } blockIdx, blockDim, threadIdx;
extern "C" { int abs(int); long long llabs(long long); void set_thread(unsigned thread) { threadIdx.x = thread; } }
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
int __mul24(int a, int b) { return long((a << 8) >> 8) * ((b << 8) >> 8); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mulhi(long a, long b) { return a * b >> 32; }
unsigned __umulhi(unsigned long a, unsigned long b) { return a * b >> 32; }
long __mul64hi(__int128 a, __int128 b) { return a * b >> 64; }
unsigned long __umul64hi(unsigned __int128 a, unsigned __int128 b) { return a * b >> 64; }
)";

std::vector<u64> results_on_the_host(const TrialProgram& program) {
    const TemporaryFolder folder;
    folder.write("trial.cpp", std::string(kCudaBuiltIns) + program.source());
    const std::string base = folder.path() / "trial";
    const std::string command =
        formatted("c++ -std=c++20 -w -shared -fPIC -fsanitize=undefined,float-cast-overflow "
                  "-fsanitize-undefined-trap-on-error {0}.cpp -o {0}.so",
                  shell_quoted(base));
    EXPECT_EQ(std::system(command.c_str()), 0);
    const SharedLibrary library(base + ".so");
    std::vector<u64> results = program.poison();
    for (u32 thread = 0; thread < program.operands().size() / 3; ++thread) {
        library.required<void (*)(u32)>("set_thread")(thread);
        library.required<void (*)(const u64*, const u8*, u64*)>(kTrialKernel)(
            program.operands().data(), program.defined().data(), results.data());
    }
    return results;
}

void expect_agreement(const Trial& trial) {
    const TrialProgram program(trial);
    const std::optional<Observation> wrong = examine_trial(program, results_on_the_host(program));
    EXPECT_FALSE(wrong.has_value()) << wrong->reason;
    EXPECT_GT(std::count(program.defined().begin(), program.defined().end(), 1),
              program.defined().size() / 8)
        << trial.first;
}

} // namespace

TEST(Trial, EveryPairIsDefinedWhereItIsEvaluatedAndAgreesWithTheHostsCompiler) {
    for (const PairOperation& first : pair_operations()) {
        expect_agreement({std::string(first.name), "all", Operands::runtime, 1});
    }
}

TEST(Trial, SoDoLiterals) {
    for (const Operands operands : {Operands::constant, Operands::masked, Operands::folded}) {
        for (const char* const first : {"mul24", "div64"}) {
            expect_agreement({first, "all", operands, 2});
        }
    }
}

TEST(Trial, AWrongResultIsFoundAndSpeltOut) {
    const TrialProgram program({"mul24", "negative", Operands::masked, 0});
    std::vector<u64> results = program.answers();
    const u64 slot = 2 * program.operands().size() / 3;
    results[slot] ^= 1;
    const Observation seen = examine_trial(program, results).value();
    EXPECT_EQ(seen.first_bad, slot);
    EXPECT_TRUE(has(seen.reason, "all where the inner operation wraps; the first is "
                                 "negative(mul24(46341, 65537)), which gave 0 and not 1"));
}
