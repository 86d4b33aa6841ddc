// The step of a plan that keeps up a load.
#include "worker/executor/plan_run.h"
#include "worker/load/burn_run.h"
#include "worker/load/link_run.h"
#include "worker/load/load_run.h"
#include "worker/load/memory_run.h"

namespace culimit {

void PlanRun::perform(const Load& load) {
    breadcrumb_.enter("preparing the load", Site::device, false);
    std::vector<std::unique_ptr<LoadPart>> parts;
    if (load.burn) {
        auto burn =
            std::make_unique<BurnRun>(*load.burn, checker_, plan_, allocations_, load.corrupt);
        const Engine asked = load.burn->engine;
        const std::string_view library = load.burn->products.front().library;
        const bool by_cublas =
            asked == Engine::cublas || (asked == Engine::either && libraries_.has(library));
        if (by_cublas) {
            start_library(library);
            for (const LibraryCall& call : load.burn->set_up) {
                calls_.run(call);
            }
            burn->use_cublas(calls_);
        } else if (const std::string lacking =
                       burn_obstacle(load.burn->type, Engine::own, device_.facts());
                   !lacking.empty()) {
            throw NeedsToolkit(lacking);
        }
        details_ = {{"engine", std::string(name_of(by_cublas ? Engine::cublas : Engine::own))}};
        parts.push_back(std::move(burn));
    }
    if (load.memory) {
        parts.push_back(std::make_unique<MemoryRun>(*load.memory, checker_, plan_, allocations_,
                                                    load.burn ? std::nullopt : load.corrupt));
    }
    if (load.link) {
        parts.push_back(
            std::make_unique<LinkRun>(*load.link, checker_, plan_, allocations_, load.corrupt));
    }
    begin(load.burn   ? "multiplying and checking"
          : load.link ? "copying and checking"
                      : "testing the memory",
          Site::device);
    LoadRun run(load, std::move(parts), breadcrumb_.load_progress);
    run.run();
    run.account(checks_);
    load_figures_ = run.figures();
    load_timing_ = run.timing();
}

} // namespace culimit
