#include "worker/cuda/cuda_device.h"

#include "model/result/observation.h"
#include "worker/cuda/allocator.h"
#include "worker/cuda/launch.h"
#include "worker/cuda/peer_memory.h"
#include "worker/cuda/transfer.h"
#include "worker/host/host_kernels.h"

#include <cstring>

namespace culimit {
namespace {

CUdevice open_context(int ordinal, CUcontext& context) {
    CUdevice device = 0;
    driver().device_get(&device, ordinal);
    driver().context_retain(&context, device);
    driver().context_set(context);
    return device;
}

constexpr u64 kStagingBytes = 64 * kKiB;

// The host device has no counterpart of these.
constexpr std::array kGpuOnlyKernels{"use_cooperative", "use_cluster",   "multiply_tf32",
                                     "multiply_f16",    "multiply_bf16", "multiply_fp8"};

class CudaModule final : public Module {
public:
    CudaModule(const std::string& image, const std::vector<std::string>& kernels, CUstream stream)
        : stream_(stream) {
        CUmodule module = nullptr;
        driver().module_load(&module, image.c_str());
        owner_ = {module, driver().module_unload.unchecked};
        for (const std::string& kernel : kernels) {
            driver().module_function(&kernels_[kernel], module, kernel.c_str());
        }
    }

    void allow_shared(const std::string& kernel, u32 bytes) override {
        allow_shared_memory(kernels_.at(kernel), bytes);
    }

    void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) override {
        launch_function(kernels_.at(kernel), shape, arguments, stream_);
    }

    std::optional<std::vector<u64>> parameter_sizes(const std::string& kernel) override {
        const auto describe =
            driver()
                .library
                .optional<CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*)>(
                    "cuFuncGetParamInfo");
        if (describe == nullptr) {
            return std::nullopt;
        }
        std::vector<u64> sizes;
        for (std::size_t offset = 0, size = 0;
             describe(kernels_.at(kernel), sizes.size(), &offset, &size) == CUDA_SUCCESS;) {
            sizes.push_back(size);
        }
        return sizes;
    }

private:
    CUstream stream_;
    std::shared_ptr<CUmod_st> owner_;
    Functions kernels_;
};

// The context, module and events last as long as the worker does.
class CudaDevice final : public Device {
public:
    CudaDevice(int ordinal, std::vector<int> peers, DeviceFacts facts, const char* image)
        : ordinal_(ordinal), peers_(std::move(peers)), facts_(std::move(facts)),
          device_(open_context(ordinal, context_)), allocator_(device_, facts_.virtual_memory) {
        if (image != nullptr) {
            load_kernels(image);
        }
        add_kernel_limits(facts_, kernels_, device_);
        std::size_t free = 0;
        std::size_t total = 0;
        driver().memory_info(&free, &total);
        facts_.free_memory = free;
    }

    explicit CudaDevice(const CudaDevice* first)
        : ordinal_(first->ordinal_), facts_(first->facts_), context_(first->context_),
          device_(first->device_), allocator_(device_, facts_.virtual_memory),
          kernels_(first->kernels_) {}

    void require_kernels() const override {
        if (kernels_.empty()) {
            throw newer_than_kernels("the driver cannot load them");
        }
    }

    std::unique_ptr<Device> open_lane() override {
        auto lane = std::make_unique<CudaDevice>(this);
        // Its short kernels then need not wait for the end of a large case's long ones.
        constexpr int kHigherPriority = -1;
        driver().stream_create(&lane->stream_, CU_STREAM_DEFAULT, kHigherPriority);
        return lane;
    }

    void use_own_stream(bool uses) override {
        if (uses && own_stream_ == nullptr) {
            driver().stream_create(&own_stream_, CU_STREAM_DEFAULT, 0);
        }
        stream_ = uses ? own_stream_ : nullptr;
    }
    u64 stream() const override { return reinterpret_cast<u64>(stream_); }

    const DeviceFacts& facts() const override { return facts_; }
    void make_room(const std::vector<MemoryRequest>& coming) override {
        allocator_.make_room(coming);
    }
    Allocation allocate(const MemoryRequest& request) override {
        return allocator_.allocate(request);
    }

    AddressSpace* address_space() override { return facts_.virtual_memory ? &allocator_ : nullptr; }

    std::string place() const override { return place_of_gpu(static_cast<u64>(ordinal_)); }
    std::optional<int> ordinal() const override { return ordinal_; }
    void make_current() override { driver().context_set(context_); }

    std::vector<FarMemory> allocate_on_peers(u64 bytes) override {
        std::vector<FarMemory> all;
        for (const int peer : peers_.empty() ? std::vector{ordinal_} : peers_) {
            all.push_back(allocate_on_peer(peer, bytes, context_, device_));
        }
        return all;
    }

    std::unique_ptr<Module> load(const std::string& image,
                                 const std::vector<std::string>& kernels) override {
        return std::make_unique<CudaModule>(image, kernels, stream_);
    }

    void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) override {
        const auto found = kernels_.find(kernel);
        if (found == kernels_.end() && kernel == "multiply_fp8") {
            throw NeedsToolkit("culimit's own burn in fp8 needs Hopper, or another GPU with FP8 "
                               "and kernels from CUDA 12.4 or later that were compiled for it");
        }
        if (found == kernels_.end() && contains(kGpuOnlyKernels, kernel)) {
            // They came from the PTX of an older family.
            throw newer_than_kernels("they lack " + kernel);
        }
        if (found == kernels_.end()) {
            throw std::runtime_error("the kernels that were built for this run lack " + kernel);
        }
        if (shape.shared_bytes != 0) {
            allow_shared_memory(found->second, shape.shared_bytes);
        }
        launch_function(found->second, shape, arguments, stream_);
    }

    void transfer(const Transfer& transfer) override { queue_transfer(transfer); }

    void clear(u8* data, u64 bytes) override {
        driver().set_bytes_on_stream(device_address(data), 0, bytes, stream_);
    }

    void prefetch(u8* data, u64 bytes, Side to) override {
        driver().prefetch(device_address(data), bytes, to == Side::host ? CU_DEVICE_CPU : device_,
                          nullptr);
    }

    void synchronize() override {
        stream_ != nullptr ? driver().stream_wait(stream_) : driver().synchronize();
    }

    void read(void* to, const u8* from, u64 bytes) override {
        if (bytes <= kStagingBytes) {
            read_each({{static_cast<u8*>(to), from, bytes}});
            return;
        }
        driver().copy_on_stream(device_address(to), device_address(from), bytes, stream_);
        driver().stream_wait(stream_);
    }

    void read_each(const std::vector<Transfer>& pieces) override {
        u8* next = staging_.data;
        for (const Transfer& piece : pieces) {
            if (next + piece.width > staging_.data + kStagingBytes) {
                throw std::logic_error("too much to read at once");
            }
            driver().copy_on_stream(device_address(next), device_address(piece.from), piece.width,
                                    stream_);
            next += piece.width;
        }
        driver().stream_wait(stream_);
        next = staging_.data;
        for (const Transfer& piece : pieces) {
            std::memcpy(piece.to, std::exchange(next, next + piece.width), piece.width);
        }
    }

    void write(u8* to, const void* from, u64 bytes) override {
        driver().copy_on_stream(device_address(to), device_address(from), bytes, stream_);
        synchronize();
    }

    std::vector<double> time(const std::function<void()>& work, std::size_t times) override {
        while (events_.size() <= times) {
            driver().event_create(&events_.emplace_back(), CU_EVENT_DEFAULT);
        }
        driver().event_record(events_[0], stream_);
        for (std::size_t turn = 1; turn <= times; ++turn) {
            work();
            driver().event_record(events_[turn], stream_);
        }
        synchronize();
        std::vector<double> milliseconds;
        for (std::size_t turn = 0; turn < times; ++turn) {
            float taken = 0;
            driver().event_elapsed(&taken, events_[turn], events_[turn + 1]);
            milliseconds.push_back(taken);
        }
        return milliseconds;
    }

private:
    NeedsToolkit newer_than_kernels(std::string_view effect) const {
        return NeedsToolkit(
            formatted("this GPU (sm_{}) is newer than culimit's kernels, and {}. Name "
                      "a toolkit that knows it, or only its NVRTC, with --toolkit DIR",
                      architecture_of(facts_), effect));
    }

    // All at once: loaded lazily, a kernel would need memory just when a case has taken it all.
    void load_kernels(const char* image) {
        CUmodule module = nullptr;
        try {
            driver().module_load(&module, image);
            std::vector<std::string_view> names = names_of_each(host_kernels());
            names.insert(names.end(), kGpuOnlyKernels.begin(), kGpuOnlyKernels.end());
            for (const std::string_view listed : names) {
                const std::string name(listed);
                CUfunction function = nullptr;
                const CUresult code =
                    driver().module_function.unchecked(&function, module, name.c_str());
                if (code == CUDA_SUCCESS) {
                    kernels_[name] = function;
                } else if (code != CUDA_ERROR_NOT_FOUND) {
                    // Some are left out for older GPUs, or for a run that does not need them.
                    throw_cuda_error(code, "cuModuleGetFunction");
                }
            }
        } catch (const DeviceError& error) {
            if (error.kind == DeviceError::Kind::out_of_memory) {
                throw;
            }
            throw KernelsRejected(error.what());
        }
    }

    int ordinal_;
    std::vector<int> peers_;
    DeviceFacts facts_;
    CUcontext context_ = nullptr;
    CUdevice device_;
    Allocator allocator_;
    Functions kernels_;
    std::vector<CUevent> events_;
    CUstream stream_ = nullptr;
    CUstream own_stream_ = nullptr;
    // A copy to pageable memory would keep the driver from other threads while it waits.
    Allocation staging_ = allocator_.allocate({kStagingBytes, 1, MemorySpace::pinned});
};

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the driver has been loaded to count the GPUs.
void prepare_context(int ordinal) noexcept {
    CUdevice device = 0;
    CUcontext context = nullptr;
    if (driver().device_get.unchecked(&device, ordinal) == CUDA_SUCCESS) {
        driver().context_retain.unchecked(&context, device);
    }
}

std::unique_ptr<Device> open_cuda_device(int ordinal, std::vector<int> peers, DeviceFacts facts,
                                         std::string_view image) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `code_of` has a NUL after it.
    return std::make_unique<CudaDevice>(ordinal, std::move(peers), std::move(facts), image.data());
}

} // namespace culimit
