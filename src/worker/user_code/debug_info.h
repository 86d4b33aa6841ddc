// Types as the debugging information of an object file has them, with the members of structs. It is
// read by readelf, which comes with the linker that nvcc needs.
#pragma once

#include "model/user_code/outline.h"

#include <map>

namespace culimit {

class DebugInfo {
public:
    // Throws CannotTest.
    explicit DebugInfo(const std::string& file);

    // Of the function of that name, or of the one that a variable of that name points to.
    std::optional<std::vector<ParameterOutline>> parameters_of(std::string_view name) const;

private:
    struct Entry {
        std::string tag;
        Named<std::string> attributes;
        std::vector<const Entry*> children;

        std::string text(std::string_view attribute) const;
        u64 number(std::string_view attribute) const;
    };

    // Null for void. Typedefs and qualifiers are passed over, and `is_const` is set if one is
    // const.
    const Entry* type_of(const Entry& entry, bool* is_const = nullptr) const;
    ParameterOutline outline_type(const Entry* type, int depth) const;
    ParameterOutline outline_pointer(const Entry& pointer, int depth) const;
    ParameterOutline outline_array(const Entry& array, int depth) const;
    ParameterOutline outline_struct(const Entry& type, int depth) const;

    // By their offsets.
    std::map<u64, Entry> entries_;
};

} // namespace culimit
