// A Plan is what one case does, as data: buffers, then steps, with no branches but
// StartSmallRun.
#pragma once

#include "model/data/patterns.h"
#include "model/plan/steps.h"
#include "model/plan/timing_budget.h"
#include "model/result/outcome.h"
#include "model/user_code/small_run.h"

#include <optional>
#include <span>

namespace culimit {

inline constexpr std::size_t kMostBuffers = 64;

// A parameter that spreads an operand, and how many times it lies between its first element and its
// last.
struct Spacing {
    std::string_view parameter;
    u64 steps;
};

// An operand of the call under test.
struct OperandLayout {
    Shape shape;
    u64 element_bytes;
    bool is_written;
    std::vector<Spacing> spacings;
    // The parameter that counts its matrices, if it has one.
    std::string_view batches;
};

// What a reproducer needs beside a View, to lay an operand out by the names of its sizes.
struct OperandFormulas {
    u64 batch_count = 1;
    Formula rows;
    Formula columns;
    Formula batches;
    // These are parameters, and empty where the operand has none.
    std::string_view stride;
    std::string_view batch_stride;
    std::array<std::string_view, 2> embedding;
};

struct Buffer {
    std::string name;
    ElementType type;
    u64 bytes;
    // What its guard zones hold.
    Pattern canary;
    MemorySpace space = MemorySpace::device;
    std::optional<OperandLayout> operand;
    // Where it is not 0, the buffer has only this much memory, which is mapped again and again.
    u64 ring_bytes = 0;
    // Of an operand of any library call.
    OperandFormulas formulas = {};
    // The rest is for a user's buffer.
    std::vector<u64> shape = {};
    // The bytes of its allocation that lie before it, and count as guard zone.
    u64 offset_bytes = 0;
    // Then the user's function allocates it.
    bool is_returned = false;

    // The whole elements that it holds.
    u64 capacity() const { return bytes / size_of(type); }
};

struct Plan {
    std::vector<Buffer> buffers;
    std::vector<Slot> slots;
    std::vector<Step> steps;
    Guard guard = Guard::canary;
    // Of the net, under that guard.
    u64 net_bytes = 0;
    // Its buffers are plain allocations, whatever guard the case names.
    bool takes_no_guard = false;
    // Whether a refused allocation is the outcome, and not a reason to skip.
    bool tests_allocation = false;
    // Of the buffers and any workspace together.
    std::optional<u64> memory_limit;
    TimingBudget timing;
    // What the reader of the result should know about the case as it was asked for.
    std::string note;
    // How many terms of each sum are not zero.
    std::optional<u64> terms_covered;
    // Where it runs a user's kernel or function.
    std::optional<UserCall> call;
    std::optional<SmallRun> small_run;
    // Whether it has no output to check, on purpose.
    bool faults_only = false;
    // Why a pass proves little, where that is known beforehand.
    std::vector<std::string> weaknesses;
    // False for a library call that its manual does not promise to support.
    bool is_documented = true;
    // The rest is for a library routine.
    std::optional<CheckKind> check;
    // What its outputs must agree with, in words, where they have no formula.
    std::string reference;
    // Where its result is compared, the sizes at which the reference would not share its faults.
    std::vector<std::string_view> checked_sizes;
    // The positions that each line of its sparse matrix has.
    Formula sparse_positions;
    // Whether the call under test can be captured in a CUDA graph.
    bool can_be_captured = true;
    // About how long that call takes beyond moving its operands.
    double serial_seconds = 0;

    bool is_compared() const { return check.value_or(CheckKind::exact) != CheckKind::exact; }
    // Those of the call under test are the first buffers.
    std::span<const Buffer> operands() const;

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

    // The slot's name gets a number if it is taken.
    SlotValue add(Slot slot);

    // The toolkit's library that it needs, such as "cublas"; empty where it needs none.
    std::string_view library() const;

    // Each is null where it has none.
    const Burn* burn() const;
    const LibraryCall* call_under_test() const;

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
