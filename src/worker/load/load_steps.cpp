#include "worker/load/load_steps.h"

#include "worker/load/burn_run.h"
#include "worker/load/consensus_run.h"
#include "worker/load/link_run.h"
#include "worker/load/load_run.h"
#include "worker/load/memory_run.h"

namespace culimit {

void LoadSteps::perform(const Load& load) {
    state_.breadcrumb.enter("preparing the load", Site::device, false);
    std::vector<std::unique_ptr<LoadPart>> parts;
    if (load.burn) {
        auto burn = std::make_unique<BurnRun>(*load.burn, state_.checker, state_.plan,
                                              state_.buffers.allocations,
                                              load.consensus ? std::nullopt : load.corrupt);
        const Engine asked = load.burn->engine;
        const std::string_view library =
            asked == Engine::own ? "" : load.burn->products.front().library;
        const bool by_cublas =
            asked == Engine::cublas || (asked == Engine::either && libraries_.has(library));
        if (by_cublas) {
            CallRunner& calls = calls_.start(library);
            for (const LibraryCall& call : load.burn->set_up) {
                calls.run(call);
            }
            burn->use_cublas(calls);
        } else if (const std::string lacking =
                       burn_obstacle(load.burn->type, Engine::own, state_.device.facts());
                   !lacking.empty()) {
            throw NeedsToolkit(lacking);
        }
        state_.details = {
            {"engine", std::string(name_of(by_cublas ? Engine::cublas : Engine::own))}};
        parts.push_back(std::move(burn));
    }
    if (load.memory) {
        parts.push_back(std::make_unique<MemoryRun>(*load.memory, state_.checker, state_.plan,
                                                    state_.buffers.allocations,
                                                    load.burn ? std::nullopt : load.corrupt));
    }
    if (load.link) {
        parts.push_back(std::make_unique<LinkRun>(*load.link, state_.checker, state_.plan,
                                                  state_.buffers.allocations, load.corrupt));
    }
    if (load.consensus) {
        parts.push_back(
            std::make_unique<ConsensusRun>(load, state_.device, state_.buffers.allocations));
    }
    state_.begin(load.consensus ? "comparing the SMs"
                 : load.burn    ? "multiplying and checking"
                 : load.link    ? "copying and checking"
                                : "testing the memory",
                 Site::device);
    LoadRun run(load, std::move(parts), state_.breadcrumb.load_progress);
    run.run();
    run.account(state_.checks);
    figures = run.figures();
    timing = run.timing();
}

} // namespace culimit
