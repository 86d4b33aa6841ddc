// A card's PCIe link, its NVLinks, and their fabric.
#include "worker/nvml/nvml.h"

namespace culimit {
namespace {

// NVML's first struct, which later ones put between a version and the health.
struct FabricState {
    std::array<u8, 16> cluster{};
    int status = 0;
    u32 clique = 0;
    u8 state = 0;
};

struct FabricInfo {
    u32 version = nvml_version_of<FabricInfo>(2);
    FabricState probe;
    u32 health = 0;
};

} // namespace

std::optional<PcieLink> Nvml::read_pcie(const char* generation_call, const char* width_call) const {
    const u32 generation = get<u32>(generation_call).value_or(0);
    const u32 width = get<u32>(width_call).value_or(0);
    return generation != 0 && width != 0 ? std::optional(PcieLink{generation, width})
                                         : std::nullopt;
}

void Nvml::read_links(Reading& reading) const {
    constexpr u32 kMostNvlinks = 36;
    reading.pcie =
        read_pcie("nvmlDeviceGetCurrPcieLinkGeneration", "nvmlDeviceGetCurrPcieLinkWidth");
    if (const auto replays = get<u32>("nvmlDeviceGetPcieReplayCounter")) {
        reading.counts.emplace_back(kPcieReplays, *replays);
    }
    for (u32 link = 0; link < kMostNvlinks; ++link) {
        if (const std::optional<int> is_active = get<int>("nvmlDeviceGetNvLinkState", link)) {
            Nvlinks& links = reading.nvlinks ? *reading.nvlinks : reading.nvlinks.emplace();
            ++links.total;
            links.active += *is_active != 0 ? 1 : 0;
            read_nvlink_errors(link, reading);
        }
    }
}

void Nvml::read_nvlink_errors(u32 link, Reading& reading) const {
    // In the order of NVML's counters, which has CRC errors of control and of data apart.
    constexpr std::array kNvlinkCounts{kNvlinkReplays, kNvlinkRecoveries, kNvlinkCrcErrors,
                                       kNvlinkCrcErrors};
    // From Blackwell on, these fields take their place.
    constexpr u32 kSuccessfulRecoveries = 213;
    constexpr u32 kFailedRecoveries = 214;
    constexpr u32 kAllRecoveries = 215;
    bool has_counters = false;
    int counter = 0;
    for (const std::string_view name : kNvlinkCounts) {
        if (const auto errors = get<u64>("nvmlDeviceGetNvLinkErrorCounter", link, counter++)) {
            entry_named(reading.counts, name) += *errors;
            has_counters = true;
        }
    }
    if (has_counters) {
        return;
    }
    const std::optional<u64> all = read_field(kAllRecoveries, link);
    const std::optional<u64> successful = read_field(kSuccessfulRecoveries, link);
    const std::optional<u64> failed = read_field(kFailedRecoveries, link);
    if (all || successful || failed) {
        entry_named(reading.counts, kNvlinkRecoveries) +=
            std::max(all.value_or(0), successful.value_or(0) + failed.value_or(0));
    }
}

bool Nvml::read_fabric(Reading& reading) const {
    constexpr u8 kCompleted = 3;
    constexpr int kHasNoFabric = 3;
    constexpr u32 kDegradedBandwidth = 0;
    constexpr u32 kUnhealthyRoute = 4;
    FabricInfo info;
    if (call("nvmlDeviceGetGpuFabricInfoV", card_, &info) != kSuccess) {
        // Drivers before 550 have only this call.
        info = {.probe = get<FabricState>("nvmlDeviceGetGpuFabricInfo").value_or(FabricState{})};
    }
    const auto [cluster, status, clique, state] = info.probe;
    if (state == 0 || (state == kCompleted && status == kHasNoFabric)) {
        return false;
    }
    // Each answer has two bits, of which 1 is yes.
    const auto says = [&](u32 shift) { return (info.health >> shift & 3) == 1; };
    if (state != kCompleted || status != kSuccess) {
        reading.alerts.push_back(Alert::fabric_down);
    } else if (says(kDegradedBandwidth) || says(kUnhealthyRoute)) {
        reading.alerts.push_back(Alert::fabric_degraded);
    }
    return true;
}

} // namespace culimit
