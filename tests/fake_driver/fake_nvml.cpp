// A libnvidia-ml.so.1 for the fake driver's GPUs. FAKE_NVML_EVENT befalls the card once the file
// FAKE_NVML_MARK exists.
#include "support/environment_variable.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <utility>

using culimit::environment_variable;

namespace {

constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;
constexpr int kTimeout = 10;

bool befell(const char* event) {
    return environment_variable("FAKE_NVML_EVENT") == event &&
           std::filesystem::exists(environment_variable("FAKE_NVML_MARK"));
}

// As a GeForce does.
int status_of_extras() {
    return befell("consumer") ? kNotSupported : 0;
}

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
    *milliwatts = 150'000;
    return status_of_extras();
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
    *reasons = befell("heat") ? 0x21 : 0x1;
    return 0;
}

// The card has had errors before the run.
int nvmlDeviceGetTotalEccErrors(long /*card*/, int kind, int /*counter*/, unsigned long* count) {
    *count = befell(kind == 0 ? "corrected" : "uncorrected") ? 9 : 7;
    return status_of_extras();
}

int nvmlDeviceGetRemappedRows(long /*card*/, unsigned* corrected, unsigned* uncorrected,
                              unsigned* pending, unsigned* failed) {
    *corrected = *uncorrected = *pending = *failed = 0;
    return status_of_extras();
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
    event[2] = 31;
    return befell("xid") && !std::exchange(listed, true) ? 0 : kTimeout;
}
}
// NOLINTEND(readability-identifier-naming)
