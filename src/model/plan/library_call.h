// Calls of NVIDIA's libraries, as data. The worker makes them, and a reproducer prints them.
#pragma once

#include "kernels/pattern.cuh"
#include "model/data/element_type.h"
#include "model/device/memory.h"
#include "model/plan/quantity.h"

#include <optional>

namespace culimit {

using BufferId = std::size_t;
using SlotId = std::size_t;

// An enumerator or a macro of the library's header. A test holds each against the real header.
struct Constant {
    std::string_view name;
    i32 value;
    // A character has 1.
    u64 bytes = 4;
};

// A whole number, held in that type.
struct Whole {
    i64 value;
    ElementType type;
};

struct Real {
    double value;
    ElementType type;
};

// A place in a buffer, as a pointer to that type.
struct OperandAddress {
    BufferId buffer;
    ElementType type;
    // In elements of that type.
    u64 offset = 0;
    // Then the buffer holds pointers to that type, or to void for u8.
    bool is_pointer_array = false;
};

// A variable on the host, such as alpha, a handle, or a size that a call fills in.
struct Slot {
    std::string name;
    // In C, such as "float".
    std::string_view type;
    u64 bytes;
    // With none, it starts as zeros. A list is for an array of 64-bit integers.
    std::variant<std::monostate, Whole, Real, Constant, std::vector<i64>, OperandAddress> initial;
    // With more than one it is an array, and `bytes` is of each element.
    u64 count = 1;
    // Of the numbers in `initial`, where they have any.
    std::vector<Quantity> formulas;
};

// A slot, or a member of it, passed by value.
struct SlotValue {
    SlotId slot;
    u64 bytes;
    std::string_view member;
    u64 offset = 0;
    // Of an array.
    u64 element = 0;
};

struct SlotAddress {
    SlotValue of;
};

// Passed by value, in 4 or 8 bytes.
struct SizedInteger {
    i64 value;
    u64 bytes;
    // A reproducer prints this in its place, if it gives that value.
    Quantity formula = 0;
};

// The default stream, except in a capture or a lane of a hunt.
struct Stream {};

using CallArgument = std::variant<SizedInteger, Constant, OperandAddress, SlotValue, SlotAddress,
                                  Stream, std::nullptr_t>;

u64 bytes_of(const CallArgument& argument);

// What a slot starts with, in words of 8 bytes. An address is not known yet.
std::vector<u64> initial_words(const Slot& slot);

// Every such function returns a status, which is 0 for success.
struct LibraryCall {
    enum class Purpose {
        // Fills the slot that is its one argument. A worker makes it once, and keeps the handle.
        create_handle,
        set_up,
        // Made only on a stream other than the default.
        set_stream,
        under_test,
        // The call under test, made on other operands, to which its result is compared.
        for_comparison,
        // Put off until the plan ends, however it ends. The last one is made first.
        clean_up,
    };

    // Such as "cublasLt".
    std::string_view library;
    std::string symbol;
    std::vector<CallArgument> arguments;
    Purpose purpose = Purpose::set_up;
    // Of a call under test: the heading in the library's manual that says what it must do.
    std::string manual_section;
    // It sets an attribute that older versions lack, and refuse as an invalid value.
    bool may_be_unknown = false;
};

// Points a slot at scratch memory, of at least one byte.
struct AllocateWorkspace {
    SlotId pointer;
    CallArgument count;
    u64 element_bytes = 1;
    Side side = Side::device;
    // What it is filled with, so that a call that reads it first fails every time.
    std::optional<Pattern> noise;
};

// Fills the shared memory of every SM, just before the call under test.
struct LeaveInSharedMemory {
    Pattern pattern;
};

// Puts the algorithm that cuBLASLt logs for the call under test into the report's details.
struct NoteAlgorithm {
    // The one that the recorded program got.
    std::string recorded;
};

// Where this count is lower, the library offers nothing for the case, and it is skipped.
struct RequireCount {
    SlotValue value;
    i64 least;
    std::string_view reason;
};

// Puts a number that the library chose into the report's details.
struct NoteDetail {
    std::string_view key;
    SlotValue value;
};

} // namespace culimit
