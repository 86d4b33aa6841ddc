// A Plan is what one case does, as data: buffers, then steps, with no branches or variables.
#pragma once

#include "model/compiler/trial.h"
#include "model/data/contents.h"
#include "model/data/patterns.h"
#include "model/device/launch_shape.h"
#include "model/device/memory.h"
#include "model/device/transfer.h"
#include "model/plan/load.h"
#include "model/plan/routines.h"
#include "model/user_kernel/call.h"

#include <optional>

namespace culimit {

inline constexpr std::size_t kMostBuffers = 64;

struct Buffer {
    std::string name;
    ElementType type;
    u64 bytes;
    // What its guard zones hold.
    Pattern canary;
    MemorySpace space = MemorySpace::device;

    // The whole elements that it holds.
    u64 capacity() const { return bytes / size_of(type); }
};

// Writes the first `count` elements; the host writes managed memory in rising order.
struct Fill {
    BufferId buffer;
    u64 count;
    Source source;
    Side side = Side::device;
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

using Argument = std::variant<BufferAddress, std::nullptr_t, TallyAddress, AbsentThread, Pattern,
                              u64, u32, bool, std::vector<u8>>;

struct Launch {
    std::string kernel;
    LaunchShape shape;
    std::vector<Argument> arguments;
    // Bytes read plus bytes written, for the rate.
    u64 bytes_moved = 0;
};

// Compiles a kernel, after kernels/through_shared.cuh, for the launch that follows.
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
};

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

using Action = std::variant<Fill, Compile, Launch, Copy, Prefetch, LibraryCall, RunTrial, Load,
                            Verify, VerifyThreadSums, VerifyTrial, Corrupt, Crash, Hang>;

struct Step {
    Action action;
    // Only the steps under test, and their checks, yield an outcome.
    bool subject;
};

struct Plan {
    std::vector<Buffer> buffers;
    std::vector<Step> steps;
    Guard guard = Guard::canary;
    // Whether a refused allocation is the outcome, and not a reason to skip.
    bool tests_allocation = false;
    // Of the buffers and any workspace together.
    std::optional<u64> memory_limit;
    // What the reader of the result should know about the case as it was asked for.
    std::string note;
    // How many terms of each sum are not zero.
    std::optional<u64> terms_covered;
    // Where its launch is of a user's kernel.
    std::optional<KernelCall> call;
    // Whether it has no output to check, on purpose.
    bool faults_only = false;

    BufferId add(Buffer buffer) {
        buffers.push_back(std::move(buffer));
        return buffers.size() - 1;
    }
    void prepare(Action action) { steps.push_back({std::move(action), false}); }
    void test(Action action) { steps.push_back({std::move(action), true}); }

    // A buffer filled with `content`, or poisoned against `expected`. Either pattern runs on
    // through the guard zones, so that one element too many always changes a canary.
    BufferId add_input(std::string name, ElementType type, u64 count, const Pattern& content,
                       MemorySpace space);
    BufferId add_output(std::string name, ElementType type, u64 count, const Pattern& expected,
                        MemorySpace space);

    // A buffer that a library routine reads, or one that it writes.
    BufferId add_operand(std::string name, ElementType type, const Shape& shape, Content content);
    BufferId add_result(std::string name, ElementType type, const Shape& shape, Content content);
    // The call, and the checks of all its results and operands.
    void test_call(const Routine& routine);

    // The toolkit's library that it needs, such as "cublas"; empty where it needs none.
    std::string_view library() const;

    // Null where it has none.
    const Burn* burn() const;

    template <class Kind> std::vector<const Kind*> all() const {
        std::vector<const Kind*> found;
        for (const Step& step : steps) {
            if (const Kind* const action = std::get_if<Kind>(&step.action)) {
                found.push_back(action);
            }
        }
        return found;
    }
};

// The bytes that a plan asks for, guards aside.
struct Footprint {
    u64 device = 0;
    u64 managed = 0;
    // Pinned or pageable.
    u64 host = 0;
    u64 total = 0;
};

Footprint footprint_of(const Plan& plan);

} // namespace culimit
