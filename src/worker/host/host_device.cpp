#include "worker/host/host_device.h"

#include "support/clock.h"
#include "support/host_memory.h"
#include "support/shared_library.h"
#include "worker/host/host_address_space.h"
#include "worker/host/host_kernels.h"
#include "worker/host/host_transfer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace culimit {
namespace {

// Each function does the work of a whole grid.
class HostModule final : public Module {
public:
    explicit HostModule(const std::string& image) : library_(SharedLibrary::from_memory(image)) {}

    void allow_shared(const std::string& /*kernel*/, u32 /*bytes*/) override {}
    void launch(const std::string& kernel, const LaunchShape& /*shape*/,
                void** arguments) override {
        library_.required<void (*)(void**)>(kernel.c_str())(arguments);
    }
    std::optional<std::vector<u64>> parameter_sizes(const std::string& /*kernel*/) override {
        return std::nullopt;
    }

private:
    SharedLibrary library_;
};

class HostDevice final : public Device {
public:
    const DeviceFacts& facts() const override { return facts_; }

    void make_room(const std::vector<MemoryRequest>& coming) override { net_.make_room(coming); }

    Allocation allocate(const MemoryRequest& request) override {
        if (request.guard == Guard::net) {
            return net_.allocate(request);
        }
        const u64 page = static_cast<u64>(getpagesize());
        const Layout layout = lay_out(request, page);
        // Even a plain allocation ends at a closed page, so an overrun cannot spoil the harness.
        const u64 reach = request.guard == Guard::none ? page : request.reach();
        const u64 reserved = checked_add(round_up(layout.mapped, page), 2 * reach);
        std::shared_ptr<void> owner = HostAddressSpace::reserve(reserved);
        u8* const mapped = static_cast<u8*>(owner.get()) + reach;
        HostAddressSpace::require(mprotect(mapped, layout.mapped, PROT_READ | PROT_WRITE) == 0,
                                  "mprotect");
        madvise(mapped, layout.mapped, MADV_HUGEPAGE);
        return {mapped + layout.zone_before, layout, std::move(owner)};
    }

    AddressSpace* address_space() override { return &space_; }

    std::string place() const override { return "host"; }
    std::optional<int> ordinal() const override { return std::nullopt; }
    void make_current() override {}

    std::vector<FarMemory> allocate_on_peers(u64 bytes) override {
        Allocation memory = allocate({bytes});
        return {{.place = place(), .data = memory.data, .owner = std::move(memory.owner)}};
    }

    std::unique_ptr<Module> load(const std::string& image,
                                 const std::vector<std::string>& /*kernels*/) override {
        return std::make_unique<HostModule>(image);
    }

    void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) override {
        if (!broken_launch_limit(shape, facts_).empty()) {
            throw DeviceError(DeviceError::Kind::refused, "CUDA_ERROR_INVALID_VALUE",
                              "the host device's launch");
        }
        const HostKernel* const found = find_host_kernel(kernel);
        if (found == nullptr) {
            throw std::logic_error("the host device has no kernel " + kernel);
        }
        found->run(shape, arguments);
    }

    void transfer(const Transfer& transfer) override { transfer_on_host(transfer); }
    // There is one memory, and each launch has ended when it returns.
    void prefetch(u8* /*data*/, u64 /*bytes*/, Side /*to*/) override {}
    void synchronize() override {}
    void read(void* to, const u8* from, u64 bytes) override { std::memcpy(to, from, bytes); }
    void write(u8* to, const void* from, u64 bytes) override { std::memcpy(to, from, bytes); }

    std::vector<double> time(const std::function<void()>& work, std::size_t times) override {
        std::vector<double> milliseconds(times);
        for (double& taken : milliseconds) {
            const double start = running_seconds();
            work();
            taken = (running_seconds() - start) * 1000;
        }
        return milliseconds;
    }

private:
    DeviceFacts facts_ = host_facts();
    HostAddressSpace space_;
    NetAllocator net_{space_};
};

} // namespace

DeviceFacts host_facts() {
    const HostMemory memory = read_host_memory();
    return {.kind = DeviceKind::host,
            .name = "host",
            .total_memory = memory.total,
            .free_memory = memory.usable(),
            .usable_memory = memory.usable() / 2,
            .multiprocessors = usable_cpus(),
            .max_grid_x = (u64{1} << 31) - 1,
            .max_grid_y = 65535,
            .max_grid_z = 65535,
            .max_block_x = 1024,
            .max_block_y = 1024,
            .max_block_z = 64,
            .max_threads_per_block = 1024,
            .max_shared_per_block = 48 * kKiB,
            .max_shared_opt_in = kHostSharedBytes,
            .max_constant_memory = 64 * kKiB,
            .max_pitch = (u64{1} << 31) - 1,
            .max_threads_with_registers = 1024,
            .max_cluster_blocks = 0,
            .max_cooperative_blocks = 0,
            .managed_memory = true,
            .concurrent_managed_access = true,
            .virtual_memory = true,
            .integrated = true};
}

std::unique_ptr<Device> open_host_device() {
    return std::make_unique<HostDevice>();
}

} // namespace culimit
