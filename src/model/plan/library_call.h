// Calls of NVIDIA's libraries, as data. The worker makes them, and a reproducer prints them.
#pragma once

#include "model/data/element_type.h"

namespace culimit {

using BufferId = std::size_t;
using SlotId = std::size_t;

// An enumerator or a macro of the library's header. A test holds each against the real header.
struct Constant {
    std::string_view name;
    i32 value;
};

// A whole number, held in that type.
struct Whole {
    i64 value;
    ElementType type;
};

// A variable on the host, such as alpha, a handle, or a size that a call fills in.
struct Slot {
    std::string name;
    // As C has it.
    std::string_view type;
    u64 bytes;
    // With neither, it starts as zeros.
    std::variant<std::monostate, Whole, Constant> initial;
    // With more than one it is an array, and `bytes` is of each element.
    u64 count = 1;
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
};

// A place in a buffer, as a pointer to that type.
struct OperandAddress {
    BufferId buffer;
    ElementType type;
    // In elements of that type.
    u64 offset = 0;
};

// The default stream, except while the call is being captured.
struct Stream {};

using CallArgument = std::variant<SizedInteger, Constant, OperandAddress, SlotValue, SlotAddress,
                                  Stream, std::nullptr_t>;

u64 bytes_of(const CallArgument& argument);

// The first 8 bytes that a slot starts with. The rest are zeros.
u64 initial_bits(const Slot& slot);

// Every such function returns a status, which is 0 for success.
struct LibraryCall {
    enum class Purpose {
        // Fills the slot that is its one argument. A worker makes it once, and keeps the handle.
        create_handle,
        set_up,
        // Made only when the call under test is captured, and so not run.
        set_stream,
        under_test,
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
};

// Points a slot at scratch memory on the device, of at least one byte.
struct AllocateWorkspace {
    SlotId pointer;
    CallArgument bytes;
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
