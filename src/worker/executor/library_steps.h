// The steps of a plan that call a library.
#pragma once

#include "worker/executor/run_state.h"
#include "worker/libraries/call_runner.h"
#include "worker/libraries/workspaces.h"
#include "worker/queue/turn.h"

namespace culimit {

class LibrarySteps {
public:
    // With a `turn`, other plans are being run beside this one.
    LibrarySteps(RunState& state, Libraries& libraries, Workspaces& workspaces, Turn* turn)
        : state_(state), libraries_(libraries), workspaces_(workspaces), turn_(turn),
          calls_(state.plan, state.buffers.allocations, libraries, state.device.stream()) {}

    void perform(const LibraryCall& call);
    void perform(const AllocateWorkspace& workspace);
    // These two take effect with the call under test.
    void perform(const LeaveInSharedMemory& leftovers) { leftovers_ = &leftovers; }
    void perform(const NoteAlgorithm& note) { algorithm_note_ = &note; }
    void perform(const RequireCount& requirement) { calls_.require(requirement); }
    void perform(const NoteDetail& note) {
        state_.details.emplace_back(note.key, calls_.number_in(note.value));
    }

    // For a step that makes calls of that library itself.
    CallRunner& start(std::string_view library);

private:
    // Does `work`, which makes the call under test, with what the steps before it have asked for.
    void around_call(const std::function<void()>& work);

    RunState& state_;
    Libraries& libraries_;
    Workspaces& workspaces_;
    Turn* turn_;
    CallRunner calls_;
    u64 workspace_bytes_ = 0;
    const LeaveInSharedMemory* leftovers_ = nullptr;
    const NoteAlgorithm* algorithm_note_ = nullptr;
    std::string_view started_library_;
    // For the breadcrumb.
    std::string preparing_;
};

} // namespace culimit
