// culimit-benchmark [N|UUID]: measures the culimit that lies beside it. It faults the GPU once.
#include "figure.h"

#include "report/run_folder.h"
#include "support/text.h"
#include "terminal/console.h"

int main(int count, char** words) {
    using namespace culimit;
    try {
        const std::string device = count > 1 ? words[1] : "0";
        const fs::path folder = make_default_folder("benchmark");
        // The runs come first: once this process has opened the GPU, it holds some of its memory.
        const std::vector<Figure> runs = measure_runs(
            fs::canonical("/proc/self/exe").replace_filename("culimit"), device, folder);
        std::vector<Figure> figures = measure_kernels(device);
        figures.insert(figures.end(), runs.begin(), runs.end());
        Console console;
        for (const Figure& figure : figures) {
            const bool met =
                figure.higher_is_better ? figure.value >= figure.goal : figure.value <= figure.goal;
            console.line(formatted("{:42}{:8.{}f} {:9} H100 goal: {} {}, {}", figure.name,
                                   figure.value, figure.value < 100 ? 2 : 0, figure.unit,
                                   figure.higher_is_better ? "at least" : "at most", figure.goal,
                                   met ? "met" : "MISSED"));
        }
        console.line("Runs: " + folder.string());
        return kExitPassed;
    } catch (const std::exception& error) {
        complain(error.what());
        return kExitCouldNotTest;
    }
}
