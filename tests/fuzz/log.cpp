// Any log is an InputError, or becomes a scenario that can be read. Any kernel log is read.
#include "runner/record/kernel_log.h"
#include "scenario/case.h"
#include "scenario/workload/workload.h"
#include "tests/temporary_folder.h"

#include <fstream>

using namespace culimit;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    xids_in_log({data, size}, 1000);
    const TemporaryFolder folder;
    std::ofstream(folder.path() / "log") << std::string_view(data, size);
    LogReader logs;
    try {
        logs.read(folder.path() / "log");
    } catch (const InputError&) {
        return 0;
    }
    if (const Workload workload = workload_of(logs, size % 2 == 0); !workload.scenario.empty()) {
        read_scenario({"workload.json", workload.scenario});
    }
    return 0;
}
