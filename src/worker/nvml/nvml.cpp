#include "worker/nvml/nvml.h"

#include "support/clock.h"

namespace culimit {
namespace {

constexpr int kGpuSensor = 0;
constexpr int kMemoryClock = 2;
constexpr u32 kMemoryTemperatureField = 82;
constexpr u64 kXidEvents = 0x8;

// The other reasons are idleness and settings.
constexpr std::array<std::pair<u64, std::string_view>, 5> kThrottles{{{0x4, "power_cap"},
                                                                      {0x8, "hw_slowdown"},
                                                                      {0x20, "sw_thermal"},
                                                                      {0x40, "hw_thermal"},
                                                                      {0x80, "power_brake"}}};

struct EventData {
    void* device;
    u64 type;
    u64 xid;
    u32 gpu_instance;
    u32 compute_instance;
};

} // namespace

Nvml::Nvml(const std::string& uuid) : library_("libnvidia-ml.so.1") {
    if (const int status = call("nvmlInit_v2"); status != kSuccess) {
        throw CannotTest(formatted("nvmlInit returned {}", status));
    }
    find_card(uuid);
    if (call("nvmlEventSetCreate", &events_) != kSuccess ||
        call("nvmlDeviceRegisterEvents", card_, kXidEvents, events_) != kSuccess) {
        events_ = nullptr;
    }
}

void Nvml::find_card(const std::string& uuid) {
    const char* const by_uuid = "nvmlDeviceGetHandleByUUID";
    // A MIG instance has no sensors of its own.
    const std::string as_instance = "MIG" + uuid.substr(uuid.find('-'));
    void* instance = nullptr;
    if (call(by_uuid, as_instance.c_str(), &instance) == kSuccess &&
        call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", instance, &card_) == kSuccess) {
        is_instance_ = true;
        return;
    }
    if (const int status = call(by_uuid, uuid.c_str(), &card_); status != kSuccess) {
        throw CannotTest(formatted("NVML does not find the GPU by its UUID (error {})", status));
    }
}

std::optional<NodeGpus> Nvml::count_gpus() const {
    constexpr int kNoPermission = 4;
    u32 listed = 0;
    if (call("nvmlDeviceGetCount_v2", &listed) != kSuccess) {
        return std::nullopt;
    }
    NodeGpus node;
    for (u32 index = 0; index < listed; ++index) {
        void* card = nullptr;
        const int status = call("nvmlDeviceGetHandleByIndex_v2", index, &card);
        if (status == kGpuIsLost) {
            ++node.lost;
        } else if (status != kNoPermission) {
            ++node.gpus;
            node.devices += std::max<u64>(1, status == kSuccess ? count_instances(card) : 0);
        }
    }
    return node;
}

u64 Nvml::count_instances(void* card) const {
    u32 most = 0;
    call("nvmlDeviceGetMaxMigDeviceCount", card, &most);
    u64 instances = 0;
    for (u32 index = 0; index < most; ++index) {
        void* instance = nullptr;
        instances +=
            call("nvmlDeviceGetMigDeviceHandleByIndex", card, index, &instance) == kSuccess ? 1 : 0;
    }
    return instances;
}

Reading Nvml::read(bool with_counts) const {
    Reading reading{.point = {.t_s = monotonic_seconds()}};
    const auto figure = [&](const char* name, std::optional<u32> value, double unit = 1) {
        if (!value) {
            reading.unavailable.emplace_back(name);
        }
        return value ? std::optional(*value / unit) : std::nullopt;
    };
    Point& point = reading.point;
    point.temperature_c = figure("temperature", get<u32>("nvmlDeviceGetTemperature", kGpuSensor));
    point.power_w = figure("power", get<u32>("nvmlDeviceGetPowerUsage"), 1000);
    point.sm_mhz = figure("sm_clock", get<u32>("nvmlDeviceGetClockInfo", kSmClock));
    point.memory_mhz = figure("memory_clock", get<u32>("nvmlDeviceGetClockInfo", kMemoryClock));
    // A card that has no such sensor may give 0.
    if (const u64 celsius = read_field(kMemoryTemperatureField).value_or(0); celsius != 0) {
        point.memory_temperature_c = celsius;
    }
    point.fan_percent = get<u32>("nvmlDeviceGetFanSpeed");
    read_throttling(reading);
    if (with_counts) {
        reading.power_limit_w =
            figure("power_limit", get<u32>("nvmlDeviceGetEnforcedPowerLimit"), 1000);
        read_ecc(reading);
        read_repairs(reading);
        read_alerts(reading);
        read_links(reading);
        read_fabric(reading);
    }
    read_xids(reading);
    return reading;
}

void Nvml::read_throttling(Reading& reading) const {
    // The call has had this name since CUDA 12.2.
    std::optional<u64> reasons = get<u64>("nvmlDeviceGetCurrentClocksEventReasons");
    reasons = reasons ? reasons : get<u64>("nvmlDeviceGetCurrentClocksThrottleReasons");
    if (!reasons) {
        reading.unavailable.emplace_back("throttling");
    }
    for (const auto& [bit, name] : kThrottles) {
        if ((reasons.value_or(0) & bit) != 0) {
            reading.point.throttled.emplace_back(name);
        }
    }
}

void Nvml::read_xids(Reading& reading) const {
    constexpr std::size_t kMostAtOnce = 64;
    if (events_ == nullptr) {
        reading.unavailable.emplace_back(kXidReading);
        return;
    }
    for (EventData event{}; reading.xids.size() < kMostAtOnce &&
                            call("nvmlEventSetWait_v2", events_, &event, u32{0}) == kSuccess;) {
        reading.xids.push_back(event.xid);
    }
}

} // namespace culimit
