#include "worker/executor/previewer.h"

#include "support/overloaded.h"
#include "worker/libraries/call_runner.h"

namespace culimit {
namespace {

constexpr u64 kBytesBetweenOperands = 16 * kKiB;

bool makes_handle(const Step& step) {
    const LibraryCall* const call = std::get_if<LibraryCall>(&step.action);
    return call != nullptr && call->purpose == LibraryCall::Purpose::create_handle;
}

} // namespace

Previewer::Previewer(Device& device, Libraries& libraries)
    : libraries_(libraries),
      addresses_(device.allocate({(kMostBuffers + 1) * kBytesBetweenOperands})) {}

Preview Previewer::preview(const Plan& plan) {
    if (!Capture::is_possible() || !plan.routine().can_be_captured) {
        return {};
    }
    // An earlier failure may have left an error in the library, for its next call to find.
    const Preview first = preview_once(plan);
    return first.kernels.empty() && !first.is_unsupported ? preview_once(plan) : first;
}

Preview Previewer::preview_once(const Plan& plan) {
    try {
        return make_calls(plan);
    } catch (const Unsupported& error) {
        return {.refusal = error.what(), .is_unsupported = true};
    } catch (const std::runtime_error& error) {
        return {.refusal = error.what()};
    }
}

Preview Previewer::make_calls(const Plan& plan) {
    std::vector<Allocation> operands;
    for (const Buffer& buffer : plan.buffers) {
        // As aligned as it would be in a run.
        const u64 start = lay_out(buffer.bytes, plan.guard, kPlainGranule).zone_before;
        operands.push_back({addresses_.data + (operands.size() + 1) * kBytesBetweenOperands +
                            start % kPlainGranule});
    }
    CallRunner calls(plan, operands, libraries_, capture_.stream());
    const LibraryCall* const tested = plan.call_under_test();
    Preview seen;
    const Overloaded perform{[&](const LibraryCall& call) {
                                 if (call.purpose == LibraryCall::Purpose::under_test) {
                                     seen = capture_.record([&] { calls.run(call); });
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
        // The calls for comparison are no subject, and would run.
        if (step.subject || makes_handle(step)) {
            std::visit(perform, step.action);
        }
        if (std::get_if<LibraryCall>(&step.action) == tested) {
            break;
        }
    }
    return seen;
}

} // namespace culimit
