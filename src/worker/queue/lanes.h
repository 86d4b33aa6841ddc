// A worker's side of a hunt: threads that preview queued jobs, and lanes that run them. A lane is a
// thread with a stream, buffers and a net of its own, so each case is checked as if it ran alone.
#pragma once

#include "support/channel.h"
#include "worker/executor/executor.h"
#include "worker/executor/previewer.h"
#include "worker/queue/job_list.h"

#include <list>
#include <shared_mutex>

namespace culimit {

// Its threads last as long as the process, so it must never be destroyed.
class Lanes {
public:
    // `executor` is that of the device, and runs what a lane cannot.
    Lanes(Device& device, Executor& executor, Libraries& libraries, Breadcrumb& breadcrumb,
          const Channel& channel);

    void add(QueuedJob job);

private:
    void keep_previewing(Previewer& previewer);
    // With no `lane`, it runs every job on the device itself.
    void keep_running(Device* lane);
    void keep_running_large();
    void keep_compiling();
    // Gives `work` the job's plan, and answers with what that gives, if anything.
    void carry_out(const QueuedJob& queued, Breadcrumb& own, Turn& turn,
                   const std::function<std::optional<Execution>(const Plan&)>& work);
    std::optional<Execution> run(const QueuedJob& queued, const Plan& plan, Executor* in_lane,
                                 Breadcrumb& own, Turn& turn);
    Execution run_on_device(const Plan& plan, bool shares_gpu, Breadcrumb& own, Turn& turn);
    void make_handles(const Plan& plan);
    void answer(const QueueAnswer& answer);

    Device& device_;
    Executor& executor_;
    Libraries& libraries_;
    const Channel& channel_;
    std::mutex sending_;
    JobList previews_;
    JobList runs_;
    // These take long to fill and to check, so the small ones pass them by.
    JobList large_runs_;
    JobList compilations_;
    // Each is started when a job first needs it.
    u64 compiling_threads_ = 0;
    // For its memory and its stream. It is taken before a turn.
    std::mutex device_in_use_;
    Turns turns_;
    std::vector<std::unique_ptr<Device>> lanes_;
    std::list<Previewer> previewers_;
    // Captures share it. Nothing may use the default stream while there is one.
    std::shared_mutex default_stream_;
    // Each of these streams has a handle of each library that is listed.
    std::vector<u64> streams_;
    std::mutex making_handles_;
    std::vector<std::string_view> with_handles_;
};

} // namespace culimit
