#include "figure.h"

#include "executor/checker.h"
#include "executor/timing.h"
#include "plan/patterns.h"
#include "runner/open_stack.h"

namespace culimit {

std::vector<Figure> measure_kernels(const std::string& device) {
    OpenStack open;
    Breadcrumb breadcrumb;
    open_stack({.device = device}, {}, breadcrumb, open);
    Device& gpu = *open.device;
    Checker checker(gpu);
    const u64 bytes = gpu.facts().free_memory.value_or(0) / 10 * 9;
    const Allocation memory = gpu.allocate({bytes});
    const auto rate = [&](const std::function<void()>& work) {
        return summarize_timing(time_repeats(gpu, work, true), bytes, gpu.facts())
            .gb_per_s.value_or(0);
    };
    std::vector<Figure> figures;
    for (const ElementType type : {ElementType::f32, ElementType::uint8}) {
        const u64 size = size_of(type);
        const Filling all{span_of(memory.data, 0, static_cast<i64>(bytes / size), size),
                          noise(size)};
        const std::string what = formatted("{} of {}", human_bytes(bytes), name_of(type));
        figures.push_back({"fill " + what, rate([&] { checker.fill(all); }), "GB/s", 3200, true});
        figures.push_back(
            {"verify " + what, rate([&] { checker.launch_verify(all, 0); }), "GB/s", 3100, true});
        if (checker.verify({all}).front().mismatches != 0) {
            throw CannotTest("the memory did not hold what the benchmark wrote");
        }
    }
    return figures;
}

} // namespace culimit
