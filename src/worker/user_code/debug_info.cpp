#include "worker/user_code/debug_info.h"

#include "support/programs.h"

#include <sstream>

namespace culimit {
namespace {

using OutlineKind = ParameterOutline::Kind;

constexpr int kDeepestStruct = 8;
constexpr u64 kLongestArray = 256;

// DW_ATE_boolean, float, signed and signed_char.
constexpr u64 kBoolean = 2;
constexpr u64 kFloat = 4;
constexpr std::array<u64, 2> kSigned{5, 6};

std::optional<VectorType> base_type(u64 encoding, u64 bytes) {
    for (const std::string_view name : plain_type_names()) {
        const auto type = parse_name<ElementType>("type", name);
        if (size_of(type) == bytes && is_floating(type) == (encoding == kFloat) &&
            (is_floating(type) || is_unsigned(type) != contains(kSigned, encoding))) {
            return VectorType{type, 1};
        }
    }
    return std::nullopt;
}

bool links_to(const ParameterOutline& outline, const std::string& pointer) {
    return outline.shown_type == pointer ||
           std::ranges::any_of(outline.members,
                               [&](const ParameterOutline& one) { return links_to(one, pointer); });
}

} // namespace

// An entry is like " <2><2e1d>: Abbrev Number: 11 (DW_TAG_member)", and each attribute after it
// like "    <2e1e>   DW_AT_name   : (indirect string, offset: 0x263): rows".
DebugInfo::DebugInfo(const std::string& file) {
    const ProgramEnd end = run_program({"env", "LC_ALL=C", "readelf", "--debug-dump=info", file});
    if (end.code == kExitOfNotFound) {
        throw CannotTest("the types of the parameters are read by readelf, which is not on PATH");
    }
    std::vector<Entry*> parents;
    std::istringstream lines(end.output);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t tag = line.find("(DW_TAG_");
            line.starts_with(" <") && tag != std::string::npos) {
            char* after_depth = nullptr;
            parents.resize(std::min<u64>(parents.size(), std::strtoul(&line[2], &after_depth, 10)));
            Entry& entry = entries_[std::strtoul(after_depth + 2, nullptr, 16)];
            entry.tag = line.substr(tag + 8, line.find(')', tag) - tag - 8);
            if (!parents.empty()) {
                parents.back()->children.push_back(&entry);
            }
            parents.push_back(&entry);
        } else if (const std::size_t name = line.find("DW_AT_");
                   name != std::string::npos && !parents.empty()) {
            const std::size_t colon = line.find(':', name);
            const std::string value = trimmed(line.substr(colon + 1));
            parents.back()->attributes.emplace_back(
                trimmed(line.substr(name + 6, colon - name - 6)),
                value.starts_with('(') ? trimmed(value.substr(value.find("):") + 2)) : value);
        }
    }
}

std::string DebugInfo::Entry::text(std::string_view attribute) const {
    const std::string* const value = find_named(attributes, attribute);
    return value != nullptr ? *value : "";
}

u64 DebugInfo::Entry::number(std::string_view attribute) const {
    const std::string value = text(attribute);
    // Such as "<0x2e1d>", or "2 byte block: 23 8 (DW_OP_plus_uconst: 8)".
    return std::strtoul(value.c_str() + (value.find_last_of("<:") + 1), nullptr, 0);
}

const DebugInfo::Entry* DebugInfo::type_of(const Entry& entry, bool* is_const) const {
    const auto found = entries_.find(entry.number("type"));
    if (found == entries_.end() || found->second.tag == "unspecified_type") {
        return nullptr;
    }
    const std::string& tag = found->second.tag;
    if (is_const != nullptr && tag == "const_type") {
        *is_const = true;
    }
    return contains(std::array{"typedef", "const_type", "volatile_type", "restrict_type"}, tag)
               ? type_of(found->second, is_const)
               : &found->second;
}

ParameterOutline DebugInfo::outline_type(const Entry* type, int depth) const {
    if (type == nullptr || depth > kDeepestStruct) {
        return {.shown_type = "void"};
    }
    const std::string name = type->text("name");
    const u64 bytes = type->number("byte_size");
    if (type->tag == "pointer_type" || type->tag == "reference_type") {
        return outline_pointer(*type, depth);
    }
    if (type->tag == "array_type") {
        return outline_array(*type, depth);
    }
    const bool is_enum = type->tag == "enumeration_type";
    const std::optional<VectorType> number = type->tag == "base_type" || is_enum
                                                 ? base_type(type->number("encoding"), bytes)
                                                 : type_named(name);
    if (number) {
        const bool is_flag = is_enum || type->number("encoding") == kBoolean;
        return {.kind = is_flag ? OutlineKind::flag : OutlineKind::number,
                .shown_type = name,
                .type = number,
                .bytes = bytes};
    }
    return type->tag == "structure_type" || type->tag == "class_type"
               ? outline_struct(*type, depth)
               : ParameterOutline{.kind =
                                      bytes != 0 ? OutlineKind::opaque : OutlineKind::unsupported,
                                  .shown_type = name,
                                  .bytes = bytes};
}

ParameterOutline DebugInfo::outline_pointer(const Entry& pointer, int depth) const {
    bool is_const = false;
    const Entry* const target = type_of(pointer, &is_const);
    // A struct may point to its own kind.
    ParameterOutline behind = outline_type(target, depth == 0 ? 1 : kDeepestStruct);
    if (pointer.tag == "reference_type" ||
        (depth == 0 && !behind.members.empty() && behind.holds_pointer())) {
        behind.kind = depth == 0 ? behind.kind : OutlineKind::unsupported;
        behind.by_reference = true;
        return behind;
    }
    const bool is_stream = behind.shown_type == "CUstream_st";
    // Such as a library's handle, or a table of pointers.
    const bool is_unknown =
        target != nullptr && (behind.bytes == 0 || target->tag == "pointer_type");
    return {.kind = is_stream     ? OutlineKind::stream
                    : !is_unknown ? OutlineKind::pointer
                    : depth != 0  ? OutlineKind::opaque
                                  : OutlineKind::unsupported,
            .shown_type = behind.shown_type + "*",
            .type = behind.type,
            .bytes = is_unknown ? sizeof(void*) : behind.bytes,
            .is_read_only = is_const};
}

ParameterOutline DebugInfo::outline_array(const Entry& array, int depth) const {
    u64 count = 1;
    for (const Entry* const axis : array.children) {
        count = checked_multiply(count,
                                 std::max(axis->number("count"), axis->number("upper_bound") + 1));
    }
    ParameterOutline element = outline_type(type_of(array), depth + 1);
    const u64 each = element.kind == OutlineKind::pointer ? sizeof(void*) : element.bytes;
    ParameterOutline whole{.kind = count <= kLongestArray ? OutlineKind::structure
                                                          : OutlineKind::opaque,
                           .bytes = count * each};
    if (whole.kind == OutlineKind::structure && element.kind != OutlineKind::pointer &&
        element.type) {
        element.count = count;
        element.bytes = whole.bytes;
        return element;
    }
    for (u64 at = 0; at < count && whole.kind == OutlineKind::structure; ++at) {
        whole.members.emplace_back(element).offset = at * each;
    }
    return whole;
}

ParameterOutline DebugInfo::outline_struct(const Entry& type, int depth) const {
    ParameterOutline whole{.kind = OutlineKind::structure,
                           .shown_type = type.text("name"),
                           .bytes = type.number("byte_size")};
    for (const Entry* const child : type.children) {
        // What has a destructor, as a vector or a tensor has, is more than its bytes.
        if (child->text("name").starts_with('~') && child->text("defaulted").empty() &&
            child->text("artificial").empty()) {
            whole.kind = OutlineKind::unsupported;
        }
        if ((child->tag != "member" && child->tag != "inheritance") ||
            child->text("data_member_location").empty()) {
            continue;
        }
        ParameterOutline member = outline_type(type_of(*child), depth + 1);
        member.name = child->text("name");
        member.offset = child->number("data_member_location");
        whole.kind = member.kind == OutlineKind::unsupported ? member.kind : whole.kind;
        // A node of a graph is no list of parameters.
        whole.kind =
            links_to(member, whole.shown_type + "*") ? OutlineKind::unsupported : whole.kind;
        // An empty base takes no room.
        if (child->tag == "member" || !member.members.empty()) {
            whole.members.push_back(std::move(member));
        }
    }
    if (whole.members.empty() && whole.kind == OutlineKind::structure) {
        whole.kind = whole.bytes != 0 ? OutlineKind::opaque : OutlineKind::unsupported;
    }
    return whole;
}

std::optional<std::vector<ParameterOutline>> DebugInfo::parameters_of(std::string_view name) const {
    for (const auto& [offset, entry] : entries_) {
        const Entry* const pointer =
            entry.tag == "variable" && entry.text("name") == name ? type_of(entry) : nullptr;
        const bool is_definition = entry.tag == "subprogram" && entry.text("name") == name &&
                                   entry.text("declaration").empty();
        const Entry* const function = pointer != nullptr ? type_of(*pointer)
                                      : is_definition    ? &entry
                                                         : nullptr;
        if (function == nullptr) {
            continue;
        }
        std::vector<ParameterOutline> parameters;
        for (const Entry* const child : function->children) {
            if (child->tag == "formal_parameter") {
                parameters.emplace_back(outline_type(type_of(*child), 0)).name =
                    child->text("name");
            }
        }
        return parameters;
    }
    return std::nullopt;
}

} // namespace culimit
