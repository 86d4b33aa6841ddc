// The step of a plan that keeps up a load.
#include "worker/executor/plan_run.h"
#include "worker/load/load_run.h"

namespace culimit {

void PlanRun::perform(const Load& load) {
    breadcrumb_.enter("preparing the load", Site::device, false);
    std::optional<BurnRun> burn;
    std::optional<MemoryRun> memory;
    if (load.burn) {
        burn.emplace(*load.burn, checker_, plan_, allocations_, load.corrupt);
        const Engine asked = load.burn->engine;
        const bool by_cublas =
            asked == Engine::cublas || (asked == Engine::either && libraries_.has("cublas"));
        if (by_cublas) {
            start_library("cublas");
            calls_.run(load.burn->create_handle);
            burn->use_cublas(calls_);
        } else if (const std::string lacking =
                       burn_obstacle(load.burn->type, Engine::own, device_.facts());
                   !lacking.empty()) {
            throw Unsupported(lacking);
        }
        details_ = {{"engine", std::string(name_of(by_cublas ? Engine::cublas : Engine::own))}};
    }
    if (load.memory) {
        const BufferId buffer = load.memory->buffer;
        memory.emplace(*load.memory, checker_, plan_.buffers[buffer], allocations_[buffer].data,
                       load.burn ? std::nullopt : load.corrupt);
    }
    begin(load.burn ? "multiplying and checking" : "testing the memory", Site::device);
    LoadRun run(load, burn ? &*burn : nullptr, memory ? &*memory : nullptr,
                breadcrumb_.load_progress);
    run.run();
    run.account(checks_);
    load_figures_ = run.figures(device_.facts());
    load_timing_ = run.timing(device_.facts());
}

} // namespace culimit
