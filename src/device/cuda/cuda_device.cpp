#include "device/cuda/cuda_device.h"

#include "device/cuda/allocator.h"
#include "device/host/host_kernels.h"

#include <unordered_map>

namespace culimit {
namespace {

CUdevice open_context(int ordinal) {
    CUdevice device = 0;
    CUcontext context = nullptr;
    driver().device_get(&device, ordinal);
    driver().context_retain(&context, device);
    driver().context_set(context);
    return device;
}

void launch_function(CUfunction function, const LaunchShape& shape, void** arguments) {
    const auto& [grid, block, shared_bytes] = shape;
    driver().launch(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                    nullptr, arguments, nullptr);
}

class CudaModule final : public Module {
public:
    CudaModule(const std::string& image, const std::vector<std::string>& kernels) {
        CUmodule module = nullptr;
        driver().module_load(&module, image.c_str());
        owner_ = {module, driver().module_unload.unchecked};
        for (const std::string& kernel : kernels) {
            driver().module_function(&kernels_[kernel], module, kernel.c_str());
        }
    }

    void allow_shared(const std::string& kernel, u32 bytes) override {
        driver().function_set(kernels_.at(kernel), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                              static_cast<int>(bytes));
    }

    void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) override {
        launch_function(kernels_.at(kernel), shape, arguments);
    }

private:
    std::shared_ptr<CUmod_st> owner_;
    std::unordered_map<std::string, CUfunction> kernels_;
};

// The context, module and events last as long as the worker does.
class CudaDevice final : public Device {
public:
    CudaDevice(int ordinal, DeviceFacts facts, const std::string& image)
        : facts_(std::move(facts)), device_(open_context(ordinal)),
          allocator_(device_, facts_.virtual_memory) {
        load_kernels(image);
        std::size_t free = 0;
        std::size_t total = 0;
        driver().memory_info(&free, &total);
        facts_.free_memory = free;
    }

    const DeviceFacts& facts() const override { return facts_; }
    Allocation allocate(const MemoryRequest& request) override {
        return allocator_.allocate(request);
    }

    std::unique_ptr<Module> load(const std::string& image,
                                 const std::vector<std::string>& kernels) override {
        return std::make_unique<CudaModule>(image, kernels);
    }

    void launch(const std::string& kernel, const LaunchShape& shape, void** arguments) override {
        launch_function(kernels_.at(kernel), shape, arguments);
    }

    void clear(u8* data, u64 bytes) override { driver().set_bytes(device_address(data), 0, bytes); }

    void prefetch(u8* data, u64 bytes, Side to) override {
        driver().prefetch(device_address(data), bytes, to == Side::host ? CU_DEVICE_CPU : device_,
                          nullptr);
    }

    void synchronize() override { driver().synchronize(); }

    void read(void* to, const u8* from, u64 bytes) override {
        driver().copy(device_address(to), device_address(from), bytes);
    }

    void write(u8* to, const void* from, u64 bytes) override {
        driver().copy(device_address(to), device_address(from), bytes);
        synchronize();
    }

    std::vector<double> time(const std::function<void()>& work, std::size_t times) override {
        while (events_.size() <= times) {
            driver().event_create(&events_.emplace_back(), CU_EVENT_DEFAULT);
        }
        driver().event_record(events_[0], nullptr);
        for (std::size_t turn = 1; turn <= times; ++turn) {
            work();
            driver().event_record(events_[turn], nullptr);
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
    // All at once: loaded lazily, a kernel would need memory just when a case has taken it all.
    void load_kernels(const std::string& image) {
        CUmodule module = nullptr;
        try {
            driver().module_load(&module, image.c_str());
            for (const HostKernel& kernel : host_kernels()) {
                const std::string name(kernel.name);
                CUfunction function = nullptr;
                const CUresult code =
                    driver().module_function.unchecked(&function, module, name.c_str());
                if (code == CUDA_SUCCESS) {
                    kernels_[name] = function;
                } else if (code != CUDA_ERROR_NOT_FOUND || !name.ends_with("_content")) {
                    // Those are left out of a run that calls no library.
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

    DeviceFacts facts_;
    CUdevice device_;
    Allocator allocator_;
    std::unordered_map<std::string, CUfunction> kernels_;
    std::vector<CUevent> events_;
};

} // namespace

std::unique_ptr<Device> open_cuda_device(int ordinal, DeviceFacts facts, const std::string& image) {
    return std::make_unique<CudaDevice>(ordinal, std::move(facts), image);
}

} // namespace culimit
