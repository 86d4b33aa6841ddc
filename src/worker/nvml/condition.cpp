// What a card has on record of itself: its board, and its memory's errors and repairs.
#include "worker/nvml/nvml.h"

namespace culimit {
namespace {

constexpr int kCorruptInforom = 14;
constexpr int kResetRequired = 16;
constexpr int kMemoryThreshold = 2;

struct RepairStatus {
    u32 version = nvml_version_of<RepairStatus>(1);
    u32 channel_pending = 0;
    u32 tpc_pending = 0;
};

struct SramStatus {
    u32 version = nvml_version_of<SramStatus>(1);
    std::array<u64, 11> counts{};
    u32 threshold_exceeded = 0;
};

struct FieldValue {
    u32 id;
    u32 scope;
    i64 timestamp;
    i64 latency;
    int type;
    int status;
    u64 value;
};

// By NVML's numbers. The rest are a reset, with or without a drain of peer traffic.
std::optional<Alert> alert_of_recovery(u64 action) {
    constexpr u64 kRebootNode = 2;
    constexpr u64 kRecoverImexDomain = 5;
    constexpr u64 kRebootSystem = 7;
    if (action == 0) {
        return std::nullopt;
    }
    return action == kRebootNode || action == kRebootSystem ? Alert::restart_required
           : action == kRecoverImexDomain                   ? Alert::imex_recovery
                                                            : Alert::reset_required;
}

} // namespace

void Nvml::add_board(Reading& reading) const {
    const auto text = [&](const char* symbol) {
        std::array<char, 128> letters{};
        call(symbol, card_, letters.data(), u32{letters.size() - 1});
        return std::string(letters.data());
    };
    Board& board =
        reading.board.emplace(Board{text("nvmlDeviceGetSerial"), text("nvmlDeviceGetVbiosVersion"),
                                    text("nvmlDeviceGetBoardPartNumber")});
    if (const auto milliwatts = get<u32>("nvmlDeviceGetPowerManagementDefaultLimit")) {
        board.default_power_limit_w = *milliwatts / 1000.0;
    }
    board.max_sm_mhz = get<u32>("nvmlDeviceGetMaxClockInfo", kSmClock);
    board.max_memory_temperature_c =
        get<u32>("nvmlDeviceGetTemperatureThreshold", kMemoryThreshold);
    // The later modes are those of a vGPU's host.
    if (const auto mode = get<u32>("nvmlDeviceGetVirtualizationMode")) {
        board.virtualization = *mode == 1   ? Virtualization::pass_through
                               : *mode == 2 ? Virtualization::vgpu
                                            : Virtualization::none;
    }
    board.mig = is_instance_;
    board.c2c = get<u32>("nvmlDeviceGetC2cModeInfoV") > 0U;
    board.fabric = read_fabric(reading);
    reading.best_pcie =
        read_pcie("nvmlDeviceGetMaxPcieLinkGeneration", "nvmlDeviceGetMaxPcieLinkWidth");
    if (call("nvmlDeviceValidateInforom", card_) == kCorruptInforom) {
        reading.alerts.push_back(Alert::inforom_corrupt);
    }
}

void Nvml::read_ecc(Reading& reading) const {
    // By NVML's numbers: corrected or not, and then since the driver was loaded or ever.
    constexpr std::array kCounts{kCorrectedErrors, kUncorrectedErrors, kLifetimeCorrectedErrors,
                                 kLifetimeUncorrectedErrors};
    int number = 0;
    for (const std::string_view name : kCounts) {
        if (const auto count = get<u64>("nvmlDeviceGetTotalEccErrors", number % 2, number / 2)) {
            reading.counts.emplace_back(name, *count);
        } else if (number < 2) {
            add_missing(reading.unavailable, {std::string(kEccReading)});
        }
        ++number;
    }
}

// Cards since Ampere remap rows, and earlier ones retire pages.
void Nvml::read_repairs(Reading& reading) const {
    u32 corrected = 0;
    u32 uncorrected = 0;
    u32 pending = 0;
    u32 failed = 0;
    if (call("nvmlDeviceGetRemappedRows", card_, &corrected, &uncorrected, &pending, &failed) ==
        kSuccess) {
        reading.counts.emplace_back(kCorrectedRows, corrected);
        reading.counts.emplace_back(kUncorrectedRows, uncorrected);
        reading.remap_pending = pending != 0;
        reading.remap_failed = failed != 0;
    } else {
        reading.unavailable.emplace_back(kRowsReading);
    }
    for (const auto& [cause, name] :
         {std::pair(0, kCorrectedPages), std::pair(1, kUncorrectedPages)}) {
        std::array<u64, 1024> addresses{};
        u32 pages = addresses.size();
        if (call("nvmlDeviceGetRetiredPages", card_, cause, &pages, addresses.data()) == kSuccess) {
            reading.counts.emplace_back(name, pages);
        }
    }
}

void Nvml::read_alerts(Reading& reading) const {
    constexpr u32 kRecoveryActionField = 230;
    const auto note = [&](Alert alert, bool is_raised) {
        if (is_raised) {
            reading.alerts.push_back(alert);
        }
    };
    u32 milliwatts = 0;
    const int status = call("nvmlDeviceGetPowerUsage", card_, &milliwatts);
    const RepairStatus repair =
        get<RepairStatus>("nvmlDeviceGetRepairStatus").value_or(RepairStatus{});
    note(Alert::gpu_lost, status == kGpuIsLost);
    note(Alert::reset_required, status == kResetRequired);
    if (const auto alert = alert_of_recovery(read_field(kRecoveryActionField).value_or(0))) {
        reading.alerts.push_back(*alert);
    }
    note(Alert::unrepairable_memory, get<u32>("nvmlDeviceGetUnrepairableMemoryFlag_v1") > 0U);
    note(Alert::retirement_pending, get<int>("nvmlDeviceGetRetiredPagesPendingStatus") > 0);
    note(Alert::repair_pending, repair.channel_pending != 0 || repair.tpc_pending != 0);
    note(Alert::sram_errors, get<SramStatus>("nvmlDeviceGetSramEccErrorStatus")
                                     .value_or(SramStatus{})
                                     .threshold_exceeded != 0);
}

std::optional<u64> Nvml::read_field(u32 id, u32 scope) const {
    constexpr int kUnsignedInt = 1;
    FieldValue field{.id = id, .scope = scope};
    if (call("nvmlDeviceGetFieldValues", card_, 1, &field) != kSuccess ||
        field.status != kSuccess) {
        return std::nullopt;
    }
    return field.type == kUnsignedInt ? static_cast<u32>(field.value) : field.value;
}

} // namespace culimit
