// A kernel's parameters as the compiler saw them, and whether a call's arguments fit them.
#pragma once

#include "model/user_kernel/call.h"

namespace culimit {

struct KernelParameter {
    // With typedefs resolved, such as "float const*".
    std::string type;
    u64 bytes = 0;

    bool is_pointer() const { return type.ends_with('*'); }
    bool is_read_only() const { return type.ends_with(" const*"); }
    // Its own type, or the one that it points to, where that is a plain one.
    std::optional<ElementType> plain_type() const;
    // The same, or that of the parts of a type such as float4, and how many it has.
    std::pair<std::optional<ElementType>, u64> vector_type() const;

    static void fields(auto& self, auto&& visit) {
        visit("type", self.type);
        visit("bytes", self.bytes);
    }
};

// The name of a function without its result and parameters, such as "scale<float>".
std::string plain_name_of(const std::string& symbol);

// The symbols of the kernels in PTX.
std::vector<std::string> entries_in(std::string_view ptx);

// `carrier` is the symbol of a template whose one argument is the kernel's function type.
std::vector<KernelParameter> parameters_of(const std::string& symbol, const std::string& carrier,
                                           std::string_view ptx);

// Such as "scale(float const*, float*, int)".
std::string describe(std::string_view entry, const std::vector<KernelParameter>& parameters);

// Why the argument cannot be passed for the parameter; empty where it can.
std::string misfit(const KernelArgument& argument, const KernelParameter& parameter);

} // namespace culimit
