// A libnvidia-ml.so.1 for the fake driver's GPUs: their sensors and Xids.
#include "fake_nvml.h"

#include <unistd.h>

#include <cstdlib>
#include <utility>

using namespace fake_nvml;

namespace {

constexpr int kNotFound = 6;
constexpr int kTimeout = 10;
constexpr int kGpuIsLost = 15;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's own names.
extern "C" {

int nvmlInit_v2() {
    return 0;
}

// NVML's order is not CUDA's, so only the UUID tells the cards apart. Each has its own temperature.
int nvmlDeviceGetHandleByUUID(const char* uuid, long* card) {
    *card = std::strtol(std::string(uuid + 4, 2).c_str(), nullptr, 16) - 0xa0;
    return std::string_view(uuid).starts_with("GPU-") ? 0 : kNotFound;
}

int nvmlDeviceGetTemperature(long card, int /*sensor*/, unsigned* celsius) {
    if (befell("block")) {
        pause();
    }
    *celsius = befell("heat") ? 95 : 40 + static_cast<unsigned>(card);
    return 0;
}

int nvmlDeviceGetPowerUsage(long /*card*/, unsigned* milliwatts) {
    *milliwatts = befell("idle") ? 0 : 150'000;
    return befell("lost") ? kGpuIsLost : status_of_extras();
}

int nvmlDeviceGetEnforcedPowerLimit(long /*card*/, unsigned* milliwatts) {
    *milliwatts = 200'000;
    return status_of_extras();
}

int nvmlDeviceGetClockInfo(long /*card*/, int clock, unsigned* megahertz) {
    *megahertz = 1000 * static_cast<unsigned>(clock);
    return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(long /*card*/, unsigned long* reasons) {
    *reasons = befell("heat")       ? 0x21
               : befell("slowdown") ? 0x8
               : befell("brake")    ? 0x88
               : befell("capped")   ? 0x4
                                    : 0x1;
    return 0;
}

int nvmlEventSetCreate(const char** set) {
    *set = "events";
    return 0;
}

int nvmlDeviceRegisterEvents() {
    return status_of_extras();
}

int nvmlEventSetWait_v2(const char* /*set*/, unsigned long* event, unsigned /*timeout*/) {
    static bool listed = false;
    const std::string number = culimit::environment_variable("FAKE_XID");
    event[2] = number.empty() ? 31 : std::stoul(number);
    return befell("xid") && !std::exchange(listed, true) ? 0 : kTimeout;
}
}
// NOLINTEND(readability-identifier-naming)
