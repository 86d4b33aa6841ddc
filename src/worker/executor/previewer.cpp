#include "worker/executor/previewer.h"

#include "support/overloaded.h"
#include "worker/libraries/call_runner.h"

namespace culimit {
namespace {

constexpr u64 kBytesBetweenOperands = 16 * kKiB;

} // namespace

Preview Previewer::preview(const Plan& plan) {
    if (!Capture::is_possible()) {
        return {};
    }
    breadcrumb_.enter("asking the library for its kernels", Site::host_code, true);
    try {
        return capture(plan);
    } catch (const Unsupported& error) {
        return {.refusal = error.what(), .is_unsupported = true};
    } catch (const std::runtime_error& error) {
        return {.refusal = error.what()};
    }
}

Preview Previewer::capture(const Plan& plan) {
    if (!capture_) {
        addresses_ = device_.allocate({(kMostBuffers + 1) * kBytesBetweenOperands});
        capture_.emplace();
    }
    std::vector<Allocation> operands;
    for (const Buffer& buffer : plan.buffers) {
        // As aligned as it would be in a run.
        const u64 start = lay_out(buffer.bytes, plan.guard, kPlainGranule).zone_before;
        operands.push_back({addresses_.data + (operands.size() + 1) * kBytesBetweenOperands +
                            start % kPlainGranule});
    }
    CallRunner calls(plan, operands, libraries_, capture_->stream());
    Preview seen;
    const Overloaded perform{[&](const LibraryCall& call) {
                                 if (call.purpose == LibraryCall::Purpose::under_test) {
                                     seen = capture_->record([&] { calls.run(call); });
                                 } else {
                                     calls.run(call);
                                 }
                             },
                             [&](const AllocateWorkspace& workspace) {
                                 calls.set(workspace.pointer,
                                           reinterpret_cast<u64>(addresses_.data));
                             },
                             [&](const RequireCount& requirement) { calls.require(requirement); },
                             [](const auto& /*data*/) {}};
    for (const Step& step : plan.steps) {
        std::visit(perform, step.action);
    }
    return seen;
}

} // namespace culimit
