// Any file is cases with their plans, or a spec, or an InputError.
#include "scenario/case.h"
#include "scenario/spec_reader.h"
#include "scenario/sweep.h"
#include "worker/host/host_device.h"

using namespace culimit;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    // More points would only repeat the same code.
    constexpr u64 kMostPoints = 40;
    static const DeviceFacts facts = host_facts();
    static const FactValues values = numeric_facts(facts);
    const auto any_file = [](const std::string& /*path*/) { return "__global__ void k() {}"; };
    try {
        Scenario scenario = read_scenario({"s.json", {data, size}}, any_file);
        std::erase_if(scenario.cases, [](const auto& spec) {
            return count_points(*spec, &values, kMostPoints) > kMostPoints;
        });
        check_without_device({scenario});
        expand({scenario}, facts);
    } catch (const InputError&) {
        // Refused, as it may be.
    }
    try {
        parse_spec({data, size}, "spec.json");
    } catch (const InputError&) {
        // Refused, as it may be.
    }
    return 0;
}
