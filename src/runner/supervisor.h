// Keeps a worker for one device and one toolkit, and replaces it when it dies or is spoilt.
// The supervisor's own process never loads CUDA.
#pragma once

#include "runner/protocol.h"
#include "runner/worker_process.h"

namespace culimit {

class Supervisor {
public:
    // `while_waiting` is called several times a second while a worker is busy, and may throw.
    Supervisor(Opening opening, std::function<void()> while_waiting)
        : opening_(std::move(opening)), while_waiting_(std::move(while_waiting)) {}

    // Starts the first worker. Where it could not open the stack, `failure` says why.
    const Stack& start();

    const Stack& stack() const { return stack_; }
    // The built-in kernels, as the driver was given them.
    const std::string& image() const { return image_; }

    // Replaces a worker that has gone. Throws CannotTest where the device is lost.
    void ensure_worker();

    Execution execute(const Order& order, const Plan& plan, double timeout_s);

    // Ends the worker, and so gives back all that it holds.
    void dismiss();

private:
    Stack start_worker();

    Opening opening_;
    std::function<void()> while_waiting_;
    Stack stack_;
    std::string image_;
    std::optional<WorkerProcess> worker_;
    bool stuck_ = false;
    // Then some of the device's memory is theirs.
    bool holds_libraries_ = false;
};

} // namespace culimit
