#include "model/data/type_names.h"

namespace culimit {
namespace {

// Besides those of ElementTraits. NumPy counts the bits of both parts of a complex number.
const Named<ElementType>& other_type_names() {
    using enum ElementType;
    static const Named<ElementType> names{{"uint8", uint8},
                                          {"uchar", uint8},
                                          {"bool", uint8},
                                          {"int8", int8},
                                          {"char", int8},
                                          {"uint16", uint16},
                                          {"ushort", uint16},
                                          {"int16", int16},
                                          {"uint32", uint32},
                                          {"uint", uint32},
                                          {"unsigned int", uint32},
                                          {"int32", int32},
                                          {"uint64", uint64},
                                          {"size_t", uint64},
                                          {"unsigned long long", uint64},
                                          {"int64", int64},
                                          {"long long", int64},
                                          {"half", f16},
                                          {"float16", f16},
                                          {"fp16", f16},
                                          {"bfloat16", bf16},
                                          {"nv_bfloat16", bf16},
                                          {"float32", f32},
                                          {"fp32", f32},
                                          {"float64", f64},
                                          {"fp64", f64},
                                          {"float8_e4m3fn", e4m3},
                                          {"fp8_e4m3", e4m3},
                                          {"float8_e5m2", e5m2},
                                          {"fp8_e5m2", e5m2},
                                          {"complex64", c32},
                                          {"cufloatcomplex", c32},
                                          {"complex128", c64}};
    return names;
}

} // namespace

std::optional<ElementType> type_named(std::string_view name) {
    const std::string lower = lowered(trimmed(name));
    std::string_view plain = lower;
    for (const std::string_view start : {"std::", "torch.", "numpy.", "np."}) {
        plain.remove_prefix(plain.starts_with(start) ? start.size() : 0);
    }
    plain.remove_suffix(plain.ends_with("_t") && plain != "size_t" ? 2 : 0);
    const auto own = std::ranges::find_if(kElementTraits, [&](const ElementTraits& traits) {
        return traits.name == plain || lowered(traits.in_source) == plain;
    });
    const ElementType* const other = find_named(other_type_names(), plain);
    return own != kElementTraits.end() ? static_cast<ElementType>(own - kElementTraits.begin())
           : other != nullptr          ? std::optional(*other)
                                       : std::nullopt;
}

std::size_t choose_word(std::string_view kind, std::string_view word,
                        const std::vector<std::string_view>& choices) {
    if (const std::optional<ElementType> type =
            contains(choices, word) ? std::nullopt : type_named(word)) {
        if (const auto same = std::ranges::find(choices, type, type_named); same != choices.end()) {
            return static_cast<std::size_t>(same - choices.begin());
        }
        throw ValueError(formatted("'{}' is the type {}, and here the {} is one of {}", word,
                                   name_of(*type), kind, joined(choices, ", ")));
    }
    return choose(kind, word, choices);
}

} // namespace culimit
