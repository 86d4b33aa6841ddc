// The parameters of a kernel or a function as the compiler saw them, and whether a call's arguments
// fit them.
#pragma once

#include "model/user_code/call.h"

namespace culimit {

// Such as float4.
struct VectorType {
    ElementType part;
    u64 lanes;

    // CUDA aligns one of three lanes as its parts, and none to more than 16 bytes.
    u64 alignment() const { return std::min<u64>((lanes == 3 ? 1 : lanes) * size_of(part), 16); }
};

std::optional<VectorType> vector_type_named(std::string_view name);
// As a scenario writes it.
std::string name_of(const VectorType& type);

struct DeclaredParameter {
    // With typedefs resolved, such as "float const*". Empty where only the size is known.
    std::string type;
    // Its own, and those of a struct that it refers or points to. Each is 0 where it is not known.
    u64 bytes = 0;
    u64 bytes_behind = 0;

    bool is_pointer() const { return type.ends_with('*'); }
    bool is_reference() const { return type.ends_with('&'); }
    bool is_read_only() const { return type.ends_with(" const*"); }
    // Its own type, or the one that it points to, where that is a plain one.
    std::optional<ElementType> plain_type() const;
    std::string shown_type() const {
        return type.empty() ? formatted("{}-byte parameter", bytes) : type;
    }

    static void fields(auto& self, auto&& visit) {
        visit("type", self.type);
        visit("bytes", self.bytes);
        visit("bytes_behind", self.bytes_behind);
    }
};

std::string demangled(const std::string& symbol);
// The name of a function without its result and parameters, such as "scale<float>".
std::string plain_name_of(const std::string& symbol);

// The symbols of the kernels in PTX, and the sizes of the parameters of one.
std::vector<std::string> entries_in(std::string_view ptx);
std::vector<u64> parameter_sizes(const std::string& symbol, std::string_view ptx);

// `carrier` is the symbol of a template whose one argument is the kernel's function type.
std::vector<DeclaredParameter> parameters_of(const std::string& symbol, const std::string& carrier,
                                             std::string_view ptx);

// As far as a symbol of C++ tells them; none for one of C, or of a template.
std::optional<std::vector<DeclaredParameter>> parameters_in_name(const std::string& symbol);

// Such as "scale(float const*, float*, int)".
std::string describe(std::string_view entry, const std::vector<DeclaredParameter>& parameters);

// Why what the call passes at that position does not fit the parameter; empty where it does.
std::string misfit(const UserCall& call, std::size_t position, const DeclaredParameter& parameter);

} // namespace culimit
