// culimit-benchmark [N|UUID [PART]...]: measures the culimit that lies beside it.
#include "figure.h"

#include "output/terminal/console.h"
#include "runner/record/run_folder.h"
#include "support/names.h"

namespace culimit {
namespace {

struct Part {
    std::string_view name;
    std::vector<Figure> (*measure)(const Subject& subject);
};

// A child starts with the peak memory of this process, so the workload comes first.
// The kernels come last: once this process has opened the GPU, it holds some of its memory.
constexpr std::array kParts{
    Part{"workload", measure_workload},      Part{"suites", measure_suites},
    Part{"libraries", measure_libraries},    Part{"hunt", measure_hunt},
    Part{"compiler", measure_compiler_hunt}, Part{"torch", measure_torch_hunt},
    Part{"small", measure_small_cases},      Part{"loads", measure_loads},
    Part{"recovery", measure_recovery},      Part{"kernels", measure_kernels}};

std::string line_of(const Figure& figure) {
    const bool met =
        figure.higher_is_better ? figure.value >= figure.goal : figure.value <= figure.goal;
    return formatted("{:42}{:8.{}f} {:9} H100 goal: {} {}, {}", figure.name, figure.value,
                     figure.value < 100 ? 2 : 0, figure.unit,
                     figure.higher_is_better ? "at least" : "at most", figure.goal,
                     met ? "met" : "MISSED");
}

void measure(const std::string& device, const std::vector<std::string>& wanted) {
    for (const std::string& name : wanted) {
        choose("part", name, names_of_each(kParts));
    }
    const Subject subject{fs::canonical("/proc/self/exe").replace_filename("culimit"), device,
                          make_default_folder("benchmark")};
    Console console;
    for (const Part& part : kParts) {
        if (wanted.empty() || contains(wanted, part.name)) {
            for (const Figure& figure : part.measure(subject)) {
                console.line(line_of(figure));
            }
        }
    }
    console.line("Runs: " + subject.folder.string());
}

} // namespace
} // namespace culimit

int main(int count, char** words) {
    using namespace culimit;
    try {
        measure(count > 1 ? words[1] : "0", {words + std::min(count, 2), words + count});
        return kExitPassed;
    } catch (const std::exception& error) {
        complain(error.what());
        return kExitCouldNotTest;
    }
}
