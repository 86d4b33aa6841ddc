#include "worker/queue/lanes.h"

#include "model/plan/net.h"
#include "support/rounding.h"
#include "worker/host/host_kernels.h"

#include <unistd.h>

#include <thread>

namespace culimit {
namespace {

// With the device itself, they keep less than the quarter of the memory that a hunt's calls leave.
u64 lanes_for(const DeviceFacts& facts) {
    // With more, the driver starves the threads that load kernels.
    constexpr u64 kMostLanes = 3;
    constexpr u64 kKeptBesideNet = 450 * kMiB;
    const u64 fitting = facts.free_memory.value_or(0) / 4 / (net_bytes_on(facts) + kKeptBesideNet);
    return fitting > 2 ? std::min(fitting - 1, kMostLanes) : 0;
}

// A library takes 2 to 3 ms to load a kernel, and 1 ms to choose one. Each has handles, which take
// memory.
u64 previewers_for(u64 lanes) {
    constexpr u64 kCpusOfSupervisor = 3;
    const u64 spare = usable_cpus() - std::min(usable_cpus(), lanes + kCpusOfSupervisor);
    return std::clamp<u64>(spare, 2, 3 + 2 * lanes);
}

// A GPU fault can be heard after the call that caused it has ended its turn, and by any plan.
Execution run_beside_others(Executor& executor, const Plan& plan, Turn& turn) {
    Execution execution = executor.run(plan, false, {}, &turn);
    if (execution.hurt_device && !turn.is_held()) {
        execution.harness_error = true;
        execution.seen.reason +=
            "; other cases ran beside it, and no call had its turn, so the cause is not known";
    }
    return execution;
}

} // namespace

Lanes::Lanes(Device& device, Executor& executor, Libraries& libraries, Breadcrumb& breadcrumb,
             const Channel& channel)
    : device_(device), executor_(executor), libraries_(libraries),
      channel_(channel), turns_{breadcrumb} {
    if (!device.ordinal()) {
        std::thread([this] { keep_running(nullptr); }).detach();
        return;
    }
    device.use_own_stream(true);
    streams_.push_back(device.stream());
    while (lanes_.size() < lanes_for(device.facts())) {
        streams_.push_back(lanes_.emplace_back(device.open_lane())->stream());
    }
    while (previewers_.size() < previewers_for(lanes_.size())) {
        streams_.push_back(previewers_.emplace_back(device, libraries).capture().stream());
    }
    if (lanes_.empty()) {
        lanes_.push_back(nullptr);
    } else {
        std::thread([this] { keep_running_large(); }).detach();
    }
    for (const std::unique_ptr<Device>& lane : lanes_) {
        std::thread([this, &lane] { keep_running(lane.get()); }).detach();
    }
    for (Previewer& previewer : previewers_) {
        std::thread([this, &previewer] { keep_previewing(previewer); }).detach();
    }
}

void Lanes::add(QueuedJob job) {
    if (job.task != Task::compile) {
        (job.task == Task::preview ? previews_ : runs_).add(std::move(job));
        return;
    }
    if (compiling_threads_ < usable_cpus()) {
        ++compiling_threads_;
        std::thread([this] { keep_compiling(); }).detach();
    }
    compilations_.add(std::move(job));
}

void Lanes::answer(const QueueAnswer& answer) {
    const std::string text = to_json_text(answer);
    const std::lock_guard held(sending_);
    channel_.send(text);
}

// Making one uses the default stream.
void Lanes::make_handles(const Plan& plan) {
    const LibraryCall& create = *plan.all<LibraryCall>().front();
    const std::lock_guard held(making_handles_);
    if (!contains(with_handles_, create.library)) {
        const std::unique_lock alone(default_stream_);
        for (const u64 stream : streams_) {
            libraries_.load(create.library).handle(create.symbol, stream);
        }
        with_handles_.push_back(create.library);
    }
}

void Lanes::keep_previewing(Previewer& previewer) {
    device_.make_current();
    Breadcrumb own;
    private_breadcrumb = &own;
    own.enter(kPreviewing, Site::host_code, true);
    for (;;) {
        const QueuedJob queued = previews_.take().first;
        own.ticket = queued.ticket;
        Preview seen;
        try {
            if (const Plan plan = make_plan(queued.job, device_.facts());
                plan.keeps_to_its_stream()) {
                make_handles(plan);
                const std::shared_lock capturing(default_stream_);
                seen = previewer.preview(plan);
            } else {
                const std::unique_lock alone(default_stream_);
                seen = previewer.preview(plan);
            }
        } catch (const std::exception& error) {
            seen.refusal = error.what();
        }
        if (seen.kernels.empty() && !previewer.capture().is_usable()) {
            // A lane tells of the fault, and the next worker is asked again.
            return;
        }
        answer({queued.ticket, std::move(seen)});
    }
}

void Lanes::keep_running(Device* lane) {
    device_.make_current();
    Breadcrumb own;
    std::optional<Executor> in_lane;
    if (lane != nullptr) {
        in_lane.emplace(*lane, libraries_, own);
    }
    for (;;) {
        const std::pair<QueuedJob, u32> taken = runs_.take();
        Turn turn(turns_, taken.second);
        carry_out(taken.first, own, turn, [&](const Plan& plan) {
            return run(taken.first, plan, in_lane ? &*in_lane : nullptr, own, turn);
        });
    }
}

void Lanes::keep_running_large() {
    device_.make_current();
    Breadcrumb own;
    std::optional<Executor> beside_lanes;
    for (;;) {
        const QueuedJob queued = large_runs_.take().first;
        Turn turn(turns_, std::nullopt);
        carry_out(queued, own, turn, [&](const Plan& plan) {
            const std::lock_guard held(device_in_use_);
            device_.use_own_stream(true);
            if (!beside_lanes) {
                beside_lanes.emplace(device_, libraries_, own);
            }
            // To load a kernel, the driver waits for the GPU and holds up the lanes meanwhile. So
            // previews wait for the end of this plan.
            std::unique_lock without_previews(default_stream_);
            const Execution execution = run_beside_others(*beside_lanes, plan, turn);
            without_previews.unlock();
            return execution.seen.outcome == Outcome::refused
                       ? run_on_device(plan, false, own, turn)
                       : execution;
        });
    }
}

void Lanes::keep_compiling() {
    device_.make_current();
    Breadcrumb own;
    std::unique_ptr<Device> lane;
    std::optional<Executor> in_lane;
    for (;;) {
        const QueuedJob queued = compilations_.take().first;
        Turn turn(turns_, std::nullopt);
        carry_out(queued, own, turn, [&](const Plan& plan) {
            if (!in_lane) {
                lane = device_.open_lane();
                in_lane.emplace(*lane, libraries_, own);
            }
            return in_lane->run(plan, false, {}, &turn);
        });
    }
}

void Lanes::carry_out(const QueuedJob& queued, Breadcrumb& own, Turn& turn,
                      const std::function<std::optional<Execution>(const Plan&)>& work) {
    const double start_s = monotonic_seconds();
    own.ticket = queued.ticket;
    own.enter("preparing the case", Site::host_code, false);
    private_breadcrumb = &own;
    std::optional<Execution> execution;
    try {
        execution = work(make_plan(queued.job, device_.facts()));
    } catch (const std::exception& error) {
        execution = {.seen = {.reason = error.what()}, .harness_error = true};
    }
    const bool is_hurt = execution && execution->hurt_device;
    // Every lane sees a fault of the GPU, and the one whose turn it is tells of it.
    if (execution && !(is_hurt && turn.is_anothers())) {
        answer({queued.ticket, std::nullopt, std::move(execution),
                rounded((monotonic_seconds() - start_s - turn.waited_s()) * 1000, 3)});
    }
    if (is_hurt) {
        // Nothing more may have a turn.
        for (;;) {
            pause();
        }
    }
    turn.end();
}

// A call that is refused is made once more, alone, since an earlier failure may have left an error
// in the library for its next call to find.
std::optional<Execution> Lanes::run(const QueuedJob& queued, const Plan& plan, Executor* in_lane,
                                    Breadcrumb& own, Turn& turn) {
    const bool shares_gpu = queued.task == Task::run && plan.keeps_to_its_stream();
    if (shares_gpu) {
        make_handles(plan);
    }
    std::optional<Execution> execution;
    if (shares_gpu && in_lane != nullptr) {
        if (!fits_kept_memory(plan)) {
            large_runs_.add(queued);
            return std::nullopt;
        }
        execution = run_beside_others(*in_lane, plan, turn);
        if (execution->seen.outcome != Outcome::refused) {
            return execution;
        }
        turn.end();
    }
    turn.wait_for_place();
    const std::lock_guard held(device_in_use_);
    if (!execution) {
        execution = run_on_device(plan, shares_gpu, own, turn);
    }
    return execution->seen.outcome == Outcome::refused ? run_on_device(plan, false, own, turn)
                                                       : execution;
}

Execution Lanes::run_on_device(const Plan& plan, bool shares_gpu, Breadcrumb& own, Turn& turn) {
    turn.take(own);
    private_breadcrumb = nullptr;
    const auto alone =
        shares_gpu ? std::unique_lock<std::shared_mutex>() : std::unique_lock(default_stream_);
    device_.use_own_stream(shares_gpu);
    return executor_.run(plan, false);
}

} // namespace culimit
