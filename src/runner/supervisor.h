// Keeps a worker for one device and one toolkit, and replaces it when it dies or is spoilt.
// The supervisor's own process never loads CUDA.
#pragma once

#include "runner/sanitizer/program.h"
#include "runner/sanitizer/verdict.h"
#include "worker/protocol.h"
#include "worker/worker_process.h"

#include <map>

namespace culimit {

// It also goes into the log.
Preview unanswered_preview(const Job& job);

class Supervisor {
public:
    // `while_waiting` is called several times a second while a worker is busy, and may throw.
    Supervisor(WorkerSetup setup, std::function<void()> while_waiting)
        : setup_(std::move(setup)), while_waiting_(std::move(while_waiting)) {}
    // For further workers on the stack that `model` has started, with more in their environment.
    Supervisor(const Supervisor& model, Named<std::string> variables,
               std::function<void()> while_waiting)
        : setup_(model.setup_), while_waiting_(std::move(while_waiting)), stack_(model.stack_),
          image_(model.image_) {
        setup_.variables = std::move(variables);
    }

    // Starts the first worker. Where it could not open the stack, `failure` says why.
    const Stack& start();

    const Stack& stack() const { return stack_; }
    // The built-in kernels, as the driver was given them.
    std::string_view image() const { return code_of(stack_.built, image_); }

    // Replaces a worker that has gone. Gives a skip where others have left it no memory, and throws
    // CannotTest where the device is lost.
    std::optional<Skip> ensure_worker();

    // `code` is for a user's code. A library call that goes wrong gets its kernels' names.
    Execution execute(CaseRequest request, const CallCode& code, const Plan& plan,
                      double timeout_s);
    // A job that kills the worker, or takes too long, is a refusal.
    Preview preview(const Job& job, double timeout_s);

    // Has a worker in Python load the file, and keeps it for that file's cases. Throws CannotTest.
    const OperatorFile& load_operators(const std::string& path);

    // These four are for a JobQueue. The first throws CannotTest.
    WorkerProcess& worker_for_libraries();
    const std::function<void()>& while_waiting() const { return while_waiting_; }
    // What came of a plan, also where the worker gave no answer. It ends a worker that is spoilt.
    Execution conclude(std::optional<Execution> answer, const Plan& plan, double timeout_s);
    bool has_worker() const { return worker_.has_value(); }

    // In a worker of its own, so that all that the sanitizer says is of this case. The WorkerSetup
    // asked for a sanitizer.
    SanitizerRun execute_sanitized(CaseRequest request, const CallCode& code, SanitizerTool tool,
                                   double timeout_s);

    // What the users' code has loaded since this was last asked.
    std::vector<LoadedFile> take_loaded_files() { return std::exchange(loaded_, {}); }

    // Of the case in flight; all zero unless it is a sustained load.
    LoadProgress load_progress() const {
        return worker_ ? worker_->load_progress() : LoadProgress{};
    }

    // Has a sustained load end after its next turn.
    void end_load() {
        if (worker_) {
            worker_->load_progress().asked_to_end = true;
        }
    }

    // Kills the worker, and does not wait for it.
    void interrupt() const {
        if (worker_) {
            worker_->interrupt();
        }
    }
    // Ends the worker, and so gives back all that it holds.
    void dismiss();

private:
    Stack start_worker(std::vector<std::string> wrapper = {});
    std::optional<Execution> ask(CaseRequest request, const CallCode& code, double timeout_s);
    Execution run_plan(CaseRequest request, const CallCode& code, const Plan& plan,
                       double timeout_s);
    void reserve_worker_for(const std::string& owner, bool is_python);
    std::optional<Execution> load_function(const CaseRequest& request, const CallCode& code,
                                           const Plan& plan);
    void find_sanitizer_for_stack();
    void require_not_stuck() const;

    WorkerSetup setup_;
    std::function<void()> while_waiting_;
    Stack stack_;
    std::string image_;
    std::optional<WorkerProcess> worker_;
    bool stuck_ = false;
    // Then some of the device's memory is theirs.
    bool holds_libraries_ = false;
    // The file of the user's functions that the worker is kept for; empty for culimit's own cases.
    // What such code does to a process must not be laid on any other.
    std::string owner_;
    bool owner_is_python_ = false;
    bool has_loaded_owner_ = false;
    std::vector<LoadedFile> loaded_;
    // Python takes long to fail in the same way again.
    std::map<std::string, Execution> failed_loads_;
    std::map<std::string, OperatorFile> operator_files_;
};

} // namespace culimit
