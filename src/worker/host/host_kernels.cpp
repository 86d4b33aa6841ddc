#include "worker/host/host_kernels.h"

#include "worker/host/block_runner.h"

#include "kernels/kernels.cu" // NOLINT(bugprone-suspicious-include)

#include <sched.h>

#include <algorithm>
#include <thread>

namespace culimit {

const std::vector<HostKernel>& host_kernels() {
#define CULIMIT_KERNEL(name)                     \
    HostKernel {                                 \
#name, &BlockRunner < name> ::run_blocks \
    }
#define CULIMIT_KERNELS_OF(Kind) , CULIMIT_KERNEL(fill_##Kind), CULIMIT_KERNEL(verify_##Kind)
    static const std::vector<HostKernel> kernels{CULIMIT_KERNEL(fill_pattern),
                                                 CULIMIT_KERNEL(verify_pattern),
                                                 CULIMIT_KERNEL(grid_thread_sums),
                                                 CULIMIT_KERNEL(index_width_1),
                                                 CULIMIT_KERNEL(index_width_4),
                                                 CULIMIT_KERNEL(index_width_8),
                                                 CULIMIT_KERNEL(vector_add_u8),
                                                 CULIMIT_KERNEL(vector_add_i32),
                                                 CULIMIT_KERNEL(vector_add_f32),
                                                 CULIMIT_KERNEL(vector_add_f64),
                                                 CULIMIT_KERNEL(vector_add_float2),
                                                 CULIMIT_KERNEL(sweep_memory),
                                                 CULIMIT_KERNEL(rest),
                                                 CULIMIT_KERNEL(leave_in_shared),
                                                 CULIMIT_KERNEL(fill_generated),
                                                 CULIMIT_KERNEL(verify_generated),
                                                 CULIMIT_KERNEL(fill_tensor),
                                                 CULIMIT_KERNEL(verify_tensor),
                                                 CULIMIT_KERNEL(measure_tensor),
                                                 CULIMIT_KERNEL(fill_copied),
                                                 CULIMIT_KERNEL(verify_copied),
                                                 CULIMIT_KERNEL(use_dynamic_shared),
                                                 CULIMIT_KERNEL(use_registers),
                                                 CULIMIT_KERNEL(hold_in_shared),
                                                 CULIMIT_KERNEL(hold_in_registers),
                                                 CULIMIT_KERNEL(compute_alike),
                                                 CULIMIT_KERNEL(fill_collective),
                                                 CULIMIT_KERNEL(check_collective),
                                                 CULIMIT_KERNEL(fill_circulant),
                                                 CULIMIT_KERNEL(check_circulant_f32),
                                                 CULIMIT_KERNEL(check_circulant_f64),
                                                 CULIMIT_KERNEL(multiply_f32),
                                                 CULIMIT_KERNEL(multiply_f64)
                                                     CULIMIT_VALUE_KINDS(CULIMIT_KERNELS_OF)};
#undef CULIMIT_KERNELS_OF
#undef CULIMIT_KERNEL
    return kernels;
}

const HostKernel* find_host_kernel(std::string_view name) {
    const auto& kernels = host_kernels();
    const auto found = std::find_if(kernels.begin(), kernels.end(),
                                    [&](const HostKernel& kernel) { return kernel.name == name; });
    return found != kernels.end() ? &*found : nullptr;
}

u64 usable_cpus() {
    cpu_set_t allowed{};
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? static_cast<u64>(CPU_COUNT(&allowed))
               : 1;
}

void HostKernel::run(const LaunchShape& shape, void** arguments) const {
    // Below a batch, starting a CPU thread costs more than it saves.
    constexpr u64 kThreadsPerBatch = 1 << 16;
    const u64 blocks = shape.grid.volume();
    const u64 batch = ceil_div(kThreadsPerBatch, shape.block.volume());
    std::atomic<u64> next = 0;
    const auto work = [&] {
        for (u64 first = next.fetch_add(batch); first < blocks; first = next.fetch_add(batch)) {
            run_blocks(shape, arguments, first, std::min(first + batch, blocks));
        }
    };
    std::vector<std::jthread> helpers(std::min(usable_cpus(), ceil_div(blocks, batch)) - 1);
    for (std::jthread& helper : helpers) {
        helper = std::jthread(work);
    }
    work();
}

} // namespace culimit
