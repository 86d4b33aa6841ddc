// The kinds of step. worker/executor/ runs each, and output/repro/ prints each.
#pragma once

#include "model/compiler/pairs/trial.h"
#include "model/compiler/steps.h"
#include "model/data/contents.h"
#include "model/device/launch_shape.h"
#include "model/device/memory.h"
#include "model/device/transfer.h"
#include "model/operators/steps.h"
#include "model/plan/collective.h"
#include "model/plan/library_call.h"
#include "model/plan/load.h"
#include "model/result/outcome.h"

namespace culimit {

// Writes the first `count` elements; the host writes managed memory in rising order.
struct Fill {
    BufferId buffer;
    u64 count;
    Source source;
    Side side = Side::device;
    // The other buffer of a source that must be `located`.
    std::optional<BufferId> refers_to;
};

struct BufferAddress {
    BufferId buffer;
};

// The zeroed tallies that the next VerifyThreadSums reads.
struct TallyAddress {};

// The thread that adds nothing to the sums: none, unless a fault is injected.
struct AbsentThread {
    u64 index = kNoIndex;
};

// A struct of a user's, with the offsets at which it holds the addresses of buffers.
struct PackedStruct {
    std::vector<u8> bytes;
    std::vector<std::pair<u64, BufferId>> addresses;
};

using LaunchArgument = std::variant<BufferAddress, std::nullptr_t, TallyAddress, AbsentThread,
                                    Pattern, u64, u32, bool, std::vector<u8>, PackedStruct>;

// A compiled kernel is that of the last Compile before its launch.
enum class KernelOrigin { built_in, compiled, users, users_reference };

struct Launch {
    std::string kernel;
    LaunchShape shape;
    std::vector<LaunchArgument> arguments;
    // Bytes read plus bytes written, for the rate.
    u64 bytes_moved = 0;
    KernelOrigin origin = KernelOrigin::built_in;
};

// Calls a user's function on the host, and waits for the work that it has queued.
struct HostCall {
    std::vector<LaunchArgument> arguments;
    // The buffers that stand for the arrays that it returns.
    std::vector<BufferId> returned;
    bool is_reference = false;
    // Then the checks of the code under test are set aside until the reference's are concluded.
    bool follows_subject = false;
    bool is_small_run = false;
};

// Compiles a kernel, after kernels/through_shared.cuh.
struct Compile {
    std::string source;
    std::string kernel;
};

struct BufferPlace {
    BufferId buffer;
    u64 offset;
};

struct Copy {
    // Without its addresses.
    Transfer transfer;
    BufferPlace to;
    std::optional<BufferPlace> from;
};

struct Prefetch {
    BufferId buffer;
    Side to;
};

// An input is checked only as being unchanged.
enum class Role { output, input };

struct Verify {
    BufferId buffer;
    u64 count;
    Source expected;
    Role role = Role::output;
    Side side = Side::device;
    std::optional<BufferId> refers_to;
    // Of an output of a user's code.
    std::optional<CheckKind> kind;
    bool allows_rounding = false;
    // Then `buffer` is a copy of the start of this output, and `refers_to` has the small run's.
    std::optional<BufferId> copy_of;
};

// The steps after it make the small run, and are left out if a check has failed by now.
struct StartSmallRun {};

// Unless this check finds a mismatch, a pass proves little.
struct SuspectIfAlike {
    Verify check;
    // What it means if there is none.
    std::string remark;
};

// Part of a control. Unless this check finds a mismatch, the case can show nothing.
struct RequireMismatch {
    Verify check;
    // What it means if there is none.
    std::string mistake;
};

// Every check so far, and every guard zone, must be right, or the case is culimit's error.
struct ConcludeControl {};

// Each thread from 0 to threads - 1 answered exactly once.
struct VerifyThreadSums {
    u64 threads;
};

// Compiles a trial of the compiler and runs it.
struct RunTrial {
    Trial trial;
    BufferId operands;
    BufferId defined;
    BufferId results;
};

// The host holds the results of the trial before it against its own.
struct VerifyTrial {
    BufferId results;
    u64 count;
};

// The three injected faults.
struct Corrupt {
    BufferId buffer;
    u64 index;
    u64 bit = 0;
};
struct Crash {};
struct Hang {};

using Action =
    std::variant<Fill, Compile, Launch, HostCall, Copy, Prefetch, LibraryCall, AllocateWorkspace,
                 LeaveInSharedMemory, RequireCount, NoteDetail, NoteAlgorithm, RunTrial, Load,
                 Collective, Verify, SuspectIfAlike, RequireMismatch, ConcludeControl,
                 StartSmallRun, VerifyThreadSums, VerifyTrial, TestProgram, SearchPrograms,
                 TestOperator, Corrupt, Crash, Hang>;

struct Step {
    Action action;
    // Only the steps under test, and their checks, yield an outcome.
    bool subject;
    // Whether it only serves the control of a comparison.
    bool of_control = false;
};

} // namespace culimit
