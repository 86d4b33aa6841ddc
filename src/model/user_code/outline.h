// What `init` knows of a kernel or a function, whatever its language.
#pragma once

#include "model/user_code/signature.h"

namespace culimit {

// A parameter, or a member of one.
struct ParameterOutline {
    // Opaque bytes are passed as zeros.
    enum class Kind { number, flag, pointer, stream, structure, opaque, unsupported };

    std::string name;
    Kind kind = Kind::unsupported;
    // Its spelling in the source, for a note.
    std::string shown_type;
    // Of a number or a flag, or what a pointer leads to. None where that is a struct or is not
    // known.
    std::optional<VectorType> type;
    // Its own; for a pointer, those of a struct that it leads to.
    u64 bytes = 0;
    u64 offset = 0;
    // More than 1 for an array of numbers.
    u64 count = 1;
    bool is_read_only = false;
    bool is_written = false;
    bool by_reference = false;
    std::vector<ParameterOutline> members;

    bool holds_pointer() const {
        return kind == Kind::pointer ||
               std::ranges::any_of(members, &ParameterOutline::holds_pointer);
    }
};

// What a kernel's PTX shows of the launch that it needs.
struct LaunchHints {
    u64 block = 256;
    bool numbers_its_threads = true;
    bool uses_y = false;
    bool has_dynamic_shared = false;
    bool is_cooperative = false;
};

struct CalleeOutline {
    std::string entry;
    std::vector<ParameterOutline> parameters;
    // Only a kernel has them.
    std::optional<LaunchHints> launch;
    // The rest is for Python: what it is to be given, and the library that its file imports.
    bool returns_array = false;
    ArrayKind arrays = ArrayKind::dlpack;
    ArrayKind library = ArrayKind::dlpack;
};

// Why no scenario can be written for it; empty where one can.
std::string obstacle_to_call(const CalleeOutline& callee);

// As far as its type's name tells, which has nothing of a struct's members.
ParameterOutline outline_of(const DeclaredParameter& parameter);

// Where it is a plain type or a vector type.
std::optional<VectorType> type_named(const std::string& name);

LaunchHints launch_hints(const std::string& symbol, std::string_view ptx);

} // namespace culimit
