// Modules, events and launches. FAKE_EFFECT befalls the kernels whose names start with FAKE_KERNEL,
// after FAKE_SPARED launches of them.
#include "fake.h"
#include "fake_kernels.h"
#include "tests/fake_nvrtc/host_image.h"

#include "support/clock.h"
#include "worker/host/host_kernels.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <deque>
#include <fstream>
#include <map>

using namespace culimit;

struct Event {
    double at_s = 0;
    double link_s = 0;
};

namespace {

std::deque<Event> events;
std::map<const HostKernel*, int> shared_allowed;
// Open while loaded, so that no other module has the same path.
std::map<void*, int> module_files;

// A cubin of the stand-in for NVRTC is a library for the CPU.
void* open_host_image(const char* image) {
    HostImageHead head;
    std::memcpy(&head, image, sizeof head);
    const int file = memfd_create("image", MFD_CLOEXEC);
    const bool written = write(file, image + sizeof head, head.bytes) > 0;
    void* const module =
        written ? dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW) : nullptr;
    module_files[module] = file;
    return module;
}

std::string effect_on(std::string_view kernel) {
    static long launches = 0;
    const std::string prefix = environment_variable("FAKE_KERNEL");
    const bool befalls =
        !prefix.empty() && kernel.starts_with(prefix) && ++launches > fake::setting("FAKE_SPARED");
    return befalls ? environment_variable("FAKE_EFFECT") : "";
}

bool within_limits(const LaunchShape& shape) {
    const auto& [grid, block, shared_bytes, grouping, cluster] = shape;
    return grid.volume() != 0 && grid.x < 1U << 31 && grid.y <= 65535 && grid.z <= 65535 &&
           block.volume() != 0 && block.volume() <= 1024 && block.z <= 64;
}

// FAKE_STUCK_WORD of the kernel's first buffer loses its bit 5 before each launch.
void stick_bit(void** arguments) {
    (*static_cast<u64**>(arguments[0]))[fake::setting("FAKE_STUCK_WORD")] &= ~u64{1 << 5};
}

// As on a GPU, a kernel's stray access spoils the context and not the process.
class FaultTrap {
public:
    FaultTrap() {
        struct sigaction action {};
        action.sa_flags = SA_SIGINFO;
        action.sa_sigaction = [](int /*signal*/, siginfo_t* info, void* /*context*/) {
            constexpr std::size_t kSpan = 4096;
            fake::sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
            char* const address = static_cast<char*>(info->si_addr);
            if (mprotect(address - reinterpret_cast<std::size_t>(address) % kSpan, kSpan,
                         PROT_READ | PROT_WRITE) != 0) {
                std::abort();
            }
        };
        sigaction(SIGSEGV, &action, &earlier_);
    }
    FaultTrap(const FaultTrap&) = delete;
    FaultTrap& operator=(const FaultTrap&) = delete;
    ~FaultTrap() { sigaction(SIGSEGV, &earlier_, nullptr); }

private:
    struct sigaction earlier_ {};
};

} // namespace

FAKE_CALL(cuModuleLoadData, void** module, const char* image) {
    const std::string_view magic(image, 4);
    if (magic == kHostImageMagic) {
        *module = open_host_image(image);
        return *module != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
    }
    const bool is_code =
        magic == "\177ELF" || magic == "\x50\xed\x55\xba" || magic.starts_with("//");
    return is_code ? fake::code_in("FAKE_MODULE_ERROR") : CUDA_ERROR_INVALID_IMAGE;
}

FAKE_CALL(cuModuleUnload, void* module) {
    shared_allowed.clear();
    return module == nullptr || (dlclose(module) == 0 && close(module_files.at(module)) == 0)
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_VALUE;
}

FAKE_CALL(cuFuncSetAttribute, const HostKernel* kernel, CUfunction_attribute attribute, int value) {
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > fake::kMostShared) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    shared_allowed[kernel] = value;
    return CUDA_SUCCESS;
}

FAKE_CALL(cuModuleGetFunction, const HostKernel** kernel, void* module, const char* name) {
    if (module != nullptr && std::string_view(name).starts_with("program_")) {
        const std::lock_guard held(fake::driver_lock);
        static std::deque<HostKernel> programs;
        void* const run = dlsym(module, (std::string("run_") + name).c_str());
        *kernel = &programs.emplace_back(
            HostKernel{"program", reinterpret_cast<decltype(HostKernel::run_blocks)>(run)});
        return run != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
    }
    if (module != nullptr) {
        *kernel = static_cast<const HostKernel*>(dlsym(module, (kHostKernelPrefix + name).c_str()));
        return *kernel != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
    }
    // The fake cannot run a compiler's output, so a trial does nothing.
    static const HostKernel trial{"trial", [](const LaunchShape& /*shape*/, void** /*arguments*/,
                                              u64 /*first*/, u64 /*end*/) {}};
    *kernel = name == trial.name ? &trial : fake::stand_in_kernel(name);
    *kernel = *kernel != nullptr ? *kernel : find_host_kernel(name);
    return *kernel != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

FAKE_CALL(cuLaunchKernel, const HostKernel* kernel, unsigned grid_x, unsigned grid_y,
          unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
          CUstream /*stream*/, void** arguments, void** /*extra*/) {
    const std::lock_guard held(fake::driver_lock);
    const LaunchShape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}};
    const bool has_shared = shared + fake::setting("FAKE_STATIC_SHARED") <= 48L * 1024 ||
                            static_cast<int>(shared) <= shared_allowed[kernel];
    if (fake::sticky_error != CUDA_SUCCESS || !within_limits(shape) || !has_shared) {
        return fake::sticky_error != CUDA_SUCCESS ? fake::sticky_error.load()
                                                  : CUDA_ERROR_INVALID_VALUE;
    }
    const std::string effect = effect_on(kernel->name);
    const u64 blocks = shape.grid.volume();
    if (effect == "refuse") {
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    }
    if (effect == "stick_bit") {
        stick_bit(arguments);
    }
    if (!effect.empty()) {
        fake::Gpu{fake::own_device}.mark();
    }
    if (effect == "take_memory") {
        const std::ofstream mark(environment_variable("FAKE_TAKEN_MARK"));
    }
    if (effect == "fault") {
        fake::sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
        const std::ofstream mark(environment_variable("FAKE_LOST_MARK"));
    } else if (effect == "trip_watchdog") {
        fake::sticky_error = CUDA_ERROR_LAUNCH_TIMEOUT;
    } else if (effect == "crash") {
        std::fputs("the fake driver gives up\n", stderr);
        std::abort();
    } else if (effect == "hang") {
        pause();
    } else if (effect == "drop_last_block" || effect == "wrap_last_block") {
        kernel->run_blocks(shape, arguments, 0, blocks - 1);
        kernel->run_blocks(shape, arguments, 0, effect == "wrap_last_block" ? 1 : 0);
    } else if (effect != "do_nothing") {
        const FaultTrap trap;
        kernel->run(shape, arguments);
    }
    if (kernel->name == "compute_alike") {
        fake::spoil_weak_sm(arguments);
    }
    return CUDA_SUCCESS;
}

FAKE_CALL(cuFuncGetAttribute, int* value, CUfunction_attribute /*threads*/,
          const HostKernel* /*kernel*/) {
    *value = static_cast<int>(fake::setting("FAKE_KERNEL_THREADS", 1024));
    return CUDA_SUCCESS;
}

// It runs blocks one after another, so it has no clusters and no cooperative grids.
FAKE_CALL(cuLaunchKernelEx) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

FAKE_CALL(cuOccupancyMaxPotentialClusterSize) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

FAKE_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

// NOLINTBEGIN(readability-identifier-naming): for the stand-in for NCCL, in the style of the rest.
extern "C" int* fakeOwnDevice() {
    return &fake::own_device;
}
extern "C" double* fakeLinkSeconds() {
    return &fake::link_seconds;
}
// NOLINTEND(readability-identifier-naming)

FAKE_CALL(cuEventCreate, Event** event, unsigned /*flags*/) {
    const std::lock_guard held(fake::driver_lock);
    *event = &events.emplace_back();
    return CUDA_SUCCESS;
}

FAKE_CALL(cuEventRecord, Event* event, CUstream /*stream*/) {
    *event = {monotonic_seconds(), fake::link_seconds};
    return fake::sticky_error;
}

FAKE_CALL(cuEventElapsedTime, float* milliseconds, const Event* start, const Event* end) {
    const double link_s = end->link_s - start->link_s;
    *milliseconds = static_cast<float>((link_s > 0 ? link_s : end->at_s - start->at_s) * 1000);
    return fake::sticky_error;
}
