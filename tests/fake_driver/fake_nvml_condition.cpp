// The stand-in NVML's records of a card: its board, its errors and repairs, and its links.
#include "fake_nvml.h"

#include <array>
#include <cstdio>
#include <map>

using namespace fake;

namespace {

int give_text(long card, const char* key, char* text, unsigned room) {
    const std::optional<std::string> value = gpu_of(card).text(key);
    std::snprintf(text, room, "%s", value.value_or("").c_str());
    return value ? 0 : kNotSupported;
}

// The words of NVML's first struct for the fabric, after its UUID.
int give_fabric(long card, unsigned* words) {
    give(card, "fabric_status", &words[0]);
    give(card, "fabric_state", &words[2]);
    return 0;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's own names.
#define FAKE_READING(call, key)                           \
    int nvmlDeviceGet##call(long card, unsigned* value) { \
        return give(card, key, value);                    \
    }

extern "C" {

FAKE_READING(VirtualizationMode, "virtualization")
FAKE_READING(C2cModeInfoV, "c2c")
FAKE_READING(RetiredPagesPendingStatus, "retirement_pending")
FAKE_READING(UnrepairableMemoryFlag_v1, "unrepairable")
FAKE_READING(MaxPcieLinkGeneration, "best_pcie_generation")
FAKE_READING(MaxPcieLinkWidth, "best_pcie_width")
FAKE_READING(CurrPcieLinkGeneration, "pcie_generation")
FAKE_READING(CurrPcieLinkWidth, "pcie_width")
FAKE_READING(PcieReplayCounter, "pcie_replays")

int nvmlDeviceGetSerial(long card, char* text, unsigned room) {
    return give_text(card, "serial", text, room);
}

int nvmlDeviceGetVbiosVersion(long card, char* text, unsigned room) {
    return give_text(card, "vbios", text, room);
}

int nvmlDeviceGetBoardPartNumber(long card, char* text, unsigned room) {
    return give_text(card, "part", text, room);
}

int nvmlDeviceGetPowerManagementDefaultLimit(long card, unsigned* milliwatts) {
    return give(card, "default_power_limit_w", milliwatts, 1000);
}

int nvmlDeviceGetMaxClockInfo(long card, int /*clock*/, unsigned* megahertz) {
    return give(card, "max_sm_mhz", megahertz);
}

int nvmlDeviceValidateInforom(long card) {
    return gpu_of(card).is("inforom_corrupt") ? 14 : 0;
}

int nvmlDeviceGetTotalEccErrors(long card, unsigned kind, unsigned counter, unsigned long* count) {
    constexpr std::array kKeys{"corrected", "uncorrected", "lifetime_corrected",
                               "lifetime_uncorrected"};
    return gpu_of(card).is("ecc") ? give(card, kKeys.at(2 * counter + kind), count) : kNotSupported;
}

int nvmlDeviceGetRemappedRows(long card, unsigned* corrected, unsigned* uncorrected,
                              unsigned* pending, unsigned* failed) {
    give(card, "corrected_rows", corrected);
    give(card, "remap_pending", pending);
    give(card, "remap_failed", failed);
    return give(card, "uncorrected_rows", uncorrected);
}

int nvmlDeviceGetRetiredPages(long card, int cause, unsigned* pages, unsigned long* /*addresses*/) {
    return give(card, cause == 0 ? "corrected_pages" : "uncorrected_pages", pages);
}

// Each struct is taken as words, and refused unless its version holds the size of NVML's.
int nvmlDeviceGetRepairStatus(long card, unsigned* status) {
    return status[0] == (12 | 1 << 24) ? give(card, "repair_pending", &status[2]) : kNotSupported;
}

int nvmlDeviceGetSramEccErrorStatus(long card, unsigned* status) {
    return status[0] == (104 | 1 << 24) ? give(card, "sram_past_limit", &status[24])
                                        : kNotSupported;
}

int nvmlDeviceGetGpuFabricInfo(long card, unsigned* info) {
    return give_fabric(card, &info[4]);
}

int nvmlDeviceGetGpuFabricInfoV(long card, unsigned* info) {
    if (info[0] != (36 | 2 << 24) || gpu_of(card).whole("cuda_version") < 12040) {
        return kNotSupported;
    }
    give(card, "fabric_health", &info[8]);
    return give_fabric(card, &info[5]);
}

// An unsigned int fills only half of a field's value.
int nvmlDeviceGetFieldValues(long card, int /*count*/, unsigned* field) {
    const std::map<unsigned, const char*> keys{{82, "memory_temperature_c"},
                                               {213, "successful_recoveries"},
                                               {214, "failed_recoveries"},
                                               {230, "recovery_action"}};
    field[6] = field[0] == 230 ? 1 : 3;
    field[7] = static_cast<unsigned>(
        keys.contains(field[0]) ? give(card, keys.at(field[0]), &field[8]) : kNotSupported);
    field[9] = field[0] == 230 ? ~0U : 0;
    return 0;
}

int nvmlDeviceGetNvLinkState(long card, unsigned link, int* active) {
    *active = link < gpu_of(card).whole("active_nvlinks") ? 1 : 0;
    return link < gpu_of(card).whole("nvlinks") ? 0 : kNotSupported;
}

int nvmlDeviceGetNvLinkErrorCounter(long card, unsigned /*link*/, unsigned counter,
                                    unsigned long* count) {
    constexpr std::array kKeys{"nvlink_replays", "nvlink_recoveries", "nvlink_crc_errors",
                               "nvlink_crc_errors"};
    return give(card, kKeys.at(counter), count);
}
}
// NOLINTEND(readability-identifier-naming)
