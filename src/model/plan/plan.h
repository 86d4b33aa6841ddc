// A Plan is what one case does, as data: buffers, steps and a subject, with no branches but
// StartSmallRun.
#pragma once

#include "model/data/patterns.h"
#include "model/plan/steps.h"
#include "model/plan/subject.h"
#include "model/plan/timing_budget.h"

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
    // The smallest legal leading dimension, if it has one.
    std::optional<i64> least_stride;
};

// What a reproducer needs beside a View, to lay an operand out by the names of its sizes.
struct OperandFormulas {
    u64 batch_count = 1;
    Quantity rows = 1;
    Quantity columns = 1;
    Quantity batches = 1;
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
    std::vector<u64> shape;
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
    // Where a probe sets it to none, the guard that the case names does not apply.
    Guard guard = Guard::canary;
    // Of the net, under that guard.
    u64 net_bytes = 0;
    // Whether a refused allocation is the outcome, and not a reason to skip.
    bool tests_allocation = false;
    // Of the buffers and any workspace together.
    std::optional<u64> memory_limit;
    TimingBudget timing;
    // What the reader of the result should know about the case as it was asked for.
    std::string note;
    // Whether it has no output to check, on purpose.
    bool faults_only = false;
    std::variant<std::monostate, RoutineSubject, CodeSubject> subject;

    bool is_routine() const { return std::holds_alternative<RoutineSubject>(subject); }
    // These throw for a plan with another subject.
    RoutineSubject& routine() { return std::get<RoutineSubject>(subject); }
    const RoutineSubject& routine() const { return std::get<RoutineSubject>(subject); }
    CodeSubject& code() { return std::get<CodeSubject>(subject); }
    const CodeSubject& code() const { return std::get<CodeSubject>(subject); }
    // Null unless it runs a user's code.
    const UserCall* call() const {
        return std::holds_alternative<CodeSubject>(subject) ? &code().call : nullptr;
    }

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

    // What its outputs are compared with, in words, where they have no formula.
    std::string reference() const;
    // Whether it can run on a stream of its own, beside other work.
    bool keeps_to_its_stream() const;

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
