// Modules, events and launches. FAKE_EFFECT befalls the kernels whose names start with FAKE_KERNEL,
// after FAKE_SPARED launches of them.
#include "fake.h"

#include "device/host/host_kernels.h"
#include "support/clock.h"

#include <unistd.h>

#include <cstdio>
#include <deque>
#include <fstream>

using namespace culimit;

namespace {

std::deque<double> event_times;

std::string effect_on(std::string_view kernel) {
    static long launches = 0;
    const std::string prefix = environment_variable("FAKE_KERNEL");
    const bool befalls =
        !prefix.empty() && kernel.starts_with(prefix) && ++launches > fake::setting("FAKE_SPARED");
    return befalls ? environment_variable("FAKE_EFFECT") : "";
}

bool within_limits(const LaunchShape& shape) {
    const auto& [grid, block] = shape;
    return grid.volume() != 0 && grid.x < 1U << 31 && grid.y <= 65535 && grid.z <= 65535 &&
           block.volume() != 0 && block.volume() <= 1024 && block.z <= 64;
}

} // namespace

FAKE_CALL(cuModuleLoadData, CUmodule* /*module*/, const char* image) {
    const std::string_view magic(image, 4);
    const bool is_code =
        magic == "\177ELF" || magic == "\x50\xed\x55\xba" || magic.starts_with("//");
    return is_code ? fake::code_in("FAKE_MODULE_ERROR") : CUDA_ERROR_INVALID_IMAGE;
}

FAKE_CALL(cuModuleUnload, CUmodule /*module*/) {
    return CUDA_SUCCESS;
}

FAKE_CALL(cuModuleGetFunction, const HostKernel** kernel, CUmodule /*module*/, const char* name) {
    // The fake cannot run a compiler's output, so a trial does nothing.
    static const HostKernel trial{"trial", [](const LaunchShape& /*shape*/, void** /*arguments*/,
                                              u64 /*first*/, u64 /*end*/) {}};
    *kernel = name == trial.name ? &trial : find_host_kernel(name);
    return *kernel != nullptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

FAKE_CALL(cuLaunchKernel, const HostKernel* kernel, unsigned grid_x, unsigned grid_y,
          unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
          unsigned /*shared*/, CUstream /*stream*/, void** arguments, void** /*extra*/) {
    const LaunchShape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}};
    if (fake::sticky_error != CUDA_SUCCESS || !within_limits(shape)) {
        return fake::sticky_error != CUDA_SUCCESS ? fake::sticky_error : CUDA_ERROR_INVALID_VALUE;
    }
    const std::string effect = effect_on(kernel->name);
    const u64 blocks = shape.grid.volume();
    if (effect == "refuse") {
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    }
    if (effect == "fault") {
        fake::sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
        const std::ofstream mark(environment_variable("FAKE_LOST_MARK"));
    } else if (effect == "crash") {
        std::fputs("the fake driver gives up\n", stderr);
        std::abort();
    } else if (effect == "hang") {
        pause();
    } else if (effect == "drop_last_block" || effect == "wrap_last_block") {
        kernel->run_blocks(shape, arguments, 0, blocks - 1);
        kernel->run_blocks(shape, arguments, 0, effect == "wrap_last_block" ? 1 : 0);
    } else if (effect != "do_nothing") {
        kernel->run(shape, arguments);
    }
    return CUDA_SUCCESS;
}

FAKE_CALL(cuEventCreate, double** event, unsigned /*flags*/) {
    *event = &event_times.emplace_back();
    return CUDA_SUCCESS;
}

FAKE_CALL(cuEventRecord, double* event, CUstream /*stream*/) {
    *event = monotonic_seconds();
    return fake::sticky_error;
}

FAKE_CALL(cuEventElapsedTime, float* milliseconds, const double* start, const double* end) {
    *milliseconds = static_cast<float>((*end - *start) * 1000);
    return fake::sticky_error;
}
