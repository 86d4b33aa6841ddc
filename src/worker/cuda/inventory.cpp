#include "worker/cuda/inventory.h"

#include "support/files.h"
#include "worker/cuda/driver.h"

namespace culimit {
namespace {

// CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which headers before 12.3 lack.
constexpr auto kMpsEnabled = static_cast<CUdevice_attribute>(133);

std::string uuid_text(const CUuuid& uuid) {
    std::string text = "GPU";
    for (std::size_t at = 0; at < sizeof uuid.bytes; ++at) {
        const bool starts_group = at == 0 || at == 4 || at == 6 || at == 8 || at == 10;
        text += formatted("{}{:02x}", starts_group ? "-" : "", static_cast<u8>(uuid.bytes[at]));
    }
    return text;
}

void read_identity(CUdevice device, DeviceFacts& facts) {
    std::array<char, 256> text{};
    driver().device_name(text.data(), text.size() - 1, device);
    facts.name = text.data();
    if (driver().device_bus_id.unchecked(text.data(), text.size() - 1, device) == CUDA_SUCCESS) {
        facts.pci_bus_id = text.data();
    }
    CUuuid uuid{};
    driver().device_uuid(&uuid, device);
    facts.uuid = uuid_text(uuid);
}

DeviceFacts describe_gpu(CUdevice device) {
    const auto required = [&](CUdevice_attribute attribute) {
        int value = 0;
        driver().device_attribute(&value, attribute, device);
        return static_cast<u64>(value);
    };
    const auto optional = [&](CUdevice_attribute attribute) {
        int value = 0;
        const bool known =
            driver().device_attribute.unchecked(&value, attribute, device) == CUDA_SUCCESS;
        return known ? std::optional(static_cast<u64>(value)) : std::nullopt;
    };
    const auto flag = [&](CUdevice_attribute attribute) {
        const std::optional<u64> value = optional(attribute);
        return value ? std::optional(*value != 0) : std::nullopt;
    };
    DeviceFacts facts{
        .compute_major = required(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        .compute_minor = required(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        .multiprocessors = required(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .max_grid_x = required(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
        .max_grid_y = required(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
        .max_grid_z = required(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z),
        .max_block_x = required(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
        .max_block_y = required(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
        .max_block_z = required(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z),
        .max_threads_per_block = required(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .max_shared_per_block = optional(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
        .max_shared_opt_in = optional(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .max_constant_memory = optional(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
        .max_pitch = optional(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
        .l2_cache = optional(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        .managed_memory = required(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) != 0,
        .concurrent_managed_access = required(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0,
        .virtual_memory = required(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) != 0,
        .integrated = required(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
        .watchdog = required(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
        .ecc = flag(CU_DEVICE_ATTRIBUTE_ECC_ENABLED),
        .mps = flag(kMpsEnabled)};
    read_identity(device, facts);
    driver().device_memory(&facts.total_memory, device);
    const u64 kilohertz = optional(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE).value_or(0);
    const u64 bus_bits = optional(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH).value_or(0);
    if (kilohertz != 0 && bus_bits != 0) {
        // Two transfers a clock.
        facts.peak_gb_per_s = 2 * kilohertz * bus_bits / 8 / 1'000'000;
    }
    return facts;
}

} // namespace

DriverInfo describe_driver() {
    int version = 0;
    driver().driver_version(&version);
    DriverInfo info{.cuda_version = formatted("{}.{}", version / 1000, version % 1000 / 10),
                    .library = driver().library.path()};
    constexpr std::string_view kPrefix = "libcuda.so.";
    const std::string file = fs::path(info.library).filename();
    // WSL's is called libcuda.so.1.1, which says nothing.
    if (file.starts_with(kPrefix) && !file.starts_with("libcuda.so.1.") && file != "libcuda.so.1") {
        info.version = file.substr(kPrefix.size());
    }
    const std::vector<std::string> lines = read_lines("/proc/driver/nvidia/version");
    if (!lines.empty()) {
        const std::string line = lines[0].substr(0, lines[0].find(" ("));
        info.kernel_module = trimmed(line.substr(line.find(':') + 1));
    }
    return info;
}

std::vector<DeviceFacts> describe_gpus() {
    int count = 0;
    driver().device_count(&count);
    if (count == 0) {
        throw CannotTest("the driver sees no device");
    }
    std::vector<DeviceFacts> gpus;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        CUdevice device = 0;
        driver().device_get(&device, ordinal);
        gpus.push_back(describe_gpu(device));
    }
    return gpus;
}

int find_gpu(const std::vector<DeviceFacts>& gpus, std::string_view wanted) {
    // nvidia-smi shows a MIG instance's UUID with a prefix of its own.
    std::string name = lowered(wanted);
    if (name.starts_with("mig-")) {
        name.replace(0, 3, "gpu");
    }
    std::vector<int> matches;
    std::vector<std::string> listed;
    for (const DeviceFacts& gpu : gpus) {
        const int ordinal = static_cast<int>(listed.size());
        if (name == std::to_string(ordinal) ||
            (name.starts_with("gpu-") && lowered(gpu.uuid).starts_with(name))) {
            matches.push_back(ordinal);
        }
        listed.push_back(formatted("{} ({}, {})", ordinal, gpu.name, gpu.uuid));
    }
    if (matches.size() != 1) {
        throw CannotTest(formatted("{} device matches '{}'; the driver sees {}",
                                   matches.empty() ? "no" : "more than one", wanted,
                                   joined(listed, ", ")));
    }
    return matches[0];
}

} // namespace culimit
