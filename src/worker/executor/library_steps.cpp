#include "worker/executor/library_steps.h"

#include "model/lt_algorithm.h"
#include "worker/libraries/algorithm_log.h"

namespace culimit {

CallRunner& LibrarySteps::start(std::string_view library) {
    state_.breadcrumb.enter(formatted("starting lib{}", library), Site::host_code, false);
    libraries_.load(library);
    started_library_ = library;
    preparing_ = formatted("preparing the call of lib{}", library);
    return calls_;
}

void LibrarySteps::around_call(const std::function<void()>& work) {
    const DeviceFacts& facts = state_.device.facts();
    if (leftovers_ != nullptr) {
        // Each block has an SM to itself, and there are enough for each SM to get one.
        const auto bytes = static_cast<u32>(
            facts.max_shared_opt_in.value_or(facts.max_shared_per_block.value_or(0)));
        LaunchShape shape = linear_launch(2 * facts.multiprocessors * kSpanBlock, kSpanBlock);
        shape.shared_bytes = bytes;
        launch_on(state_.device, {"leave_in_shared", shape}, leftovers_->pattern,
                  bytes / u32{sizeof(u64)});
    }
    if (algorithm_note_ == nullptr) {
        work();
        return;
    }
    const AlgorithmLog log(libraries_.load("cublasLt"));
    work();
    state_.details.emplace_back(kLoggedAlgorithmDetail, AlgorithmLog::last());
    if (AlgorithmLog::last() != algorithm_note_->recorded) {
        state_.details.emplace_back(kRecordedAlgorithmDetail, algorithm_note_->recorded);
    }
}

void LibrarySteps::perform(const LibraryCall& call) {
    if (call.library != started_library_) {
        start(call.library);
    }
    if (state_.in_subject && find_named(state_.details, "call") == nullptr) {
        state_.details.emplace_back("call", state_.plan.call_under_test()->symbol);
    }
    const bool is_under_test = call.purpose == LibraryCall::Purpose::under_test;
    if (is_under_test && turn_ == nullptr) {
        around_call([&] { state_.run_timed({call.symbol, [this, &call] { calls_.run(call); }}); });
        return;
    }
    const bool computes = is_under_test || call.purpose == LibraryCall::Purpose::for_comparison;
    if (computes) {
        state_.begin(formatted("running {}{}", call.symbol, is_under_test ? "" : " for comparison"),
                     Site::device);
    } else if (call.purpose != LibraryCall::Purpose::create_handle) {
        state_.begin(preparing_, Site::host_code);
    }
    if (!computes || turn_ == nullptr) {
        calls_.run(call);
        return;
    }
    // The turn is free between the calls of a comparison, while their results are checked.
    is_under_test ? turn_->take(state_.breadcrumb) : turn_->borrow(state_.breadcrumb);
    is_under_test ? around_call([&] { calls_.run(call); }) : calls_.run(call);
    state_.device.synchronize();
    is_under_test ? turn_->end() : turn_->give_back();
}

void LibrarySteps::perform(const AllocateWorkspace& workspace) {
    const auto count = static_cast<i64>(calls_.bits_of(workspace.count));
    if (count < 0) {
        throw Unsupported(formatted("the library asked for a workspace of size {}", count));
    }
    const u64 bytes = checked_multiply(static_cast<u64>(count), workspace.element_bytes);
    workspace_bytes_ = checked_add(workspace_bytes_, bytes);
    const u64 total = checked_add(footprint_of(state_.plan).total, workspace_bytes_);
    if (state_.plan.memory_limit && total > *state_.plan.memory_limit) {
        throw Skipped(
            {SkipCause::max_memory,
             formatted(
                 "needs {} of memory with the library's workspace, and the safety limit is {}",
                 human_bytes(total), human_bytes(*state_.plan.memory_limit))});
    }
    u8* const data = state_.buffers.add_workspace(
        workspace.side == Side::host
            ? state_.host_checker.device().allocate({std::max<u64>(bytes, 1)})
            : workspaces_.take(state_.device, bytes, state_.plan.net_bytes));
    if (workspace.noise) {
        state_.checker.fill({span_of(data, 0, static_cast<i64>(bytes), 1), *workspace.noise});
    }
    calls_.set(workspace.pointer, reinterpret_cast<u64>(data));
}

} // namespace culimit
