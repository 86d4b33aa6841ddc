// A libnvidia-ml.so.1 for the fake driver's GPUs: finding them, their sensors and their Xids.
#include "fake_nvml.h"

#include <unistd.h>

#include <cstdlib>
#include <utility>

using namespace fake;

namespace {

constexpr int kDriverNotLoaded = 9;
constexpr int kTimeout = 10;

long watched_card = 0;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's own names.
extern "C" {

int nvmlInit_v2() {
    wake_gpus();
    return Gpu{0}.is("no_nvml") ? kDriverNotLoaded : 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
    *count = static_cast<unsigned>(gpu_count());
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, long* card) {
    *card = index;
    return gpu_of(*card).is("off_the_bus") ? kGpuIsLost : 0;
}

// NVML's order is not CUDA's, so only the UUID tells the cards apart.
int nvmlDeviceGetHandleByUUID(const char* uuid, long* card) {
    *card = std::strtol(std::string(uuid + 4, 2).c_str(), nullptr, 16) - 0xa0;
    return std::string_view(uuid).starts_with(gpu_of(*card).is("mig_instances") ? "MIG-" : "GPU-")
               ? 0
               : kNotFound;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(long instance, long* card) {
    *card = instance;
    return 0;
}

int nvmlDeviceGetMaxMigDeviceCount(long card, unsigned* count) {
    *count = gpu_of(card).is("mig_instances") ? 7 : 0;
    return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(long card, unsigned index, long* instance) {
    *instance = card;
    return index < gpu_of(card).whole("mig_instances") ? 0 : kNotFound;
}

int nvmlDeviceGetTemperature(long card, int /*sensor*/, unsigned* celsius) {
    if (gpu_of(card).is("nvml_blocks")) {
        pause();
    }
    return give(card, "temperature_c", celsius);
}

int nvmlDeviceGetTemperatureThreshold(long card, int threshold, unsigned* celsius) {
    return threshold == 2 ? give(card, "max_memory_temperature_c", celsius) : kNotSupported;
}

int nvmlDeviceGetFanSpeed(long card, unsigned* percent) {
    return give(card, "fan_percent", percent);
}

int nvmlDeviceGetPowerUsage(long card, unsigned* milliwatts) {
    return gpu_of(card).is("lost") ? kGpuIsLost : give(card, "power_w", milliwatts, 1000);
}

int nvmlDeviceGetEnforcedPowerLimit(long card, unsigned* milliwatts) {
    return give(card, "power_limit_w", milliwatts, 1000);
}

int nvmlDeviceGetClockInfo(long card, int clock, unsigned* megahertz) {
    return give(card, clock == 1 ? "sm_mhz" : "memory_mhz", megahertz);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(long card, unsigned long* reasons) {
    return give(card, "throttle_reasons", reasons);
}

int nvmlEventSetCreate(const char** set) {
    *set = "events";
    return 0;
}

int nvmlDeviceRegisterEvents(long card) {
    watched_card = card;
    return gpu_of(card).number("xid") ? 0 : kNotSupported;
}

int nvmlEventSetWait_v2(const char* /*set*/, unsigned long* event, unsigned /*timeout*/) {
    static bool listed = false;
    give(watched_card, "xid", &event[2]);
    return event[2] != 0 && !std::exchange(listed, true) ? 0 : kTimeout;
}
}
// NOLINTEND(readability-identifier-naming)
