#include "model/user_kernel/signature.h"

#include "support/cpp_tokens.h"

#include <cxxabi.h>

namespace culimit {
namespace {

std::string demangled(const std::string& symbol) {
    // A plain name such as "f" would be read as a type.
    const std::unique_ptr<char, decltype(&std::free)> name(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                                 : nullptr,
        std::free);
    return name ? name.get() : symbol;
}

struct ParameterList {
    std::size_t open = 0;
    std::vector<std::string> types;
};

// The one that ends at `close`.
ParameterList list_before(std::string_view text, std::size_t close) {
    ParameterList list;
    int depth = 0;
    for (std::size_t at = close + 1, end = close; at-- > 0 && (at == close || depth > 0);) {
        depth += text[at] == ')' || text[at] == '>'   ? 1
                 : text[at] == '(' || text[at] == '<' ? -1
                                                      : 0;
        if ((depth == 0 || (depth == 1 && text[at] == ',')) && end > at + 1) {
            list.types.insert(list.types.begin(), trimmed(text.substr(at + 1, end - at - 1)));
            end = at;
        }
        list.open = at;
    }
    return list;
}

// A parameter is like ".param .u64 .ptr .align 1 k_param_0" or ".param .align 8 .b8 k_param_1[16]".
std::vector<u64> parameter_sizes(const std::string& symbol, std::string_view ptx) {
    const std::string_view head =
        ptx.substr(std::min(ptx.size(), ptx.find(".entry " + symbol + "(")));
    const std::vector<Token> tokens = tokens_of(head.substr(0, head.find(')')));
    std::vector<u64> sizes;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        const bool is_directive = tokens[at - 1].text == ".";
        if (is_directive && word.size() > 1 && std::isdigit(static_cast<u8>(word[1])) != 0) {
            sizes.push_back(std::strtoul(&word[1], nullptr, 10) / 8);
        } else if (tokens[at - 1].text == "[" && !sizes.empty()) {
            sizes.back() *= std::strtoul(word.data(), nullptr, 10);
        }
    }
    return sizes;
}

} // namespace

std::optional<ElementType> KernelParameter::plain_type() const {
    using enum ElementType;
    static const Named<ElementType> types{{"bool", uint8},      {"unsigned char", uint8},
                                          {"char", int8},       {"signed char", int8},
                                          {"short", int16},     {"unsigned short", uint16},
                                          {"int", int32},       {"unsigned int", uint32},
                                          {"long", int64},      {"unsigned long", uint64},
                                          {"long long", int64}, {"unsigned long long", uint64},
                                          {"__half", f16},      {"__nv_bfloat16", bf16},
                                          {"float", f32},       {"double", f64}};
    std::string_view name = type;
    for (const std::string_view ending : {"*", " volatile", " const"}) {
        name.remove_suffix(name.ends_with(ending) ? ending.size() : 0);
    }
    const ElementType* const found = find_named(types, name);
    return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::pair<std::optional<ElementType>, u64> KernelParameter::vector_type() const {
    const std::string name = type.substr(0, type.find_first_of(" *"));
    if (plain_type() || name.size() < 2 || name.back() < '1' || name.back() > '4') {
        return {plain_type(), 1};
    }
    std::string part = name.substr(0, name.size() - 1);
    part = part.ends_with("longlong") ? part.substr(0, part.size() - 4) : part;
    return {
        KernelParameter{part.starts_with('u') ? "unsigned " + part.substr(1) : part}.plain_type(),
        name.back() - '0'};
}

std::string plain_name_of(const std::string& symbol) {
    const std::string whole = demangled(symbol);
    const std::string name =
        whole.ends_with(')') ? whole.substr(0, list_before(whole, whole.size() - 1).open) : whole;
    return name.substr(name.starts_with("void ") ? name.find(' ') + 1 : 0);
}

std::vector<std::string> entries_in(std::string_view ptx) {
    constexpr std::string_view kEntry = ".entry ";
    std::vector<std::string> symbols;
    for (std::size_t at = ptx.find(kEntry); at != std::string_view::npos;
         at = ptx.find(kEntry, at)) {
        at += kEntry.size();
        symbols.emplace_back(ptx.substr(at, ptx.find_first_of("(\n", at) - at));
    }
    return symbols;
}

std::vector<KernelParameter> parameters_of(const std::string& symbol, const std::string& carrier,
                                           std::string_view ptx) {
    // Such as "carrier<void (float const*, int)>".
    const std::string name = plain_name_of(carrier);
    const std::vector<std::string> types = list_before(name, name.rfind(')')).types;
    const std::vector<u64> sizes = parameter_sizes(symbol, ptx);
    if (types.size() != sizes.size()) {
        throw CannotTest(formatted("cannot read the parameters of {} from its PTX", symbol));
    }
    std::vector<KernelParameter> parameters;
    for (std::size_t at = 0; at < types.size(); ++at) {
        parameters.push_back({types[at], sizes[at]});
    }
    return parameters;
}

std::string describe(std::string_view entry, const std::vector<KernelParameter>& parameters) {
    std::vector<std::string> types(parameters.size());
    std::transform(parameters.begin(), parameters.end(), types.begin(),
                   [](const KernelParameter& parameter) { return parameter.type; });
    return formatted("{}({})", entry, joined(types, ", "));
}

std::string misfit(const KernelArgument& argument, const KernelParameter& parameter) {
    const u64 bytes = argument.count ? sizeof(void*) : size_of(argument.type);
    const std::string given =
        formatted("a {} of {}", argument.count ? "buffer" : "scalar", name_of(argument.type));
    if (bytes != parameter.bytes) {
        return formatted("{} is passed in {}, and the kernel's {} has {}", given,
                         counted(bytes, "byte"), parameter.type, parameter.bytes);
    }
    const std::optional<ElementType> plain = parameter.plain_type();
    const bool is_null = !argument.count && argument.bits == 0 && !is_floating(argument.type);
    bool fits = true;
    if (parameter.is_pointer()) {
        // Bytes, or words, are often read through a pointer of another type. Floats are not.
        fits = is_null || (argument.count && (!plain || *plain == argument.type ||
                                              !is_floating(*plain) || !is_floating(argument.type)));
    } else if (plain) {
        fits = !argument.count &&
               (*plain == argument.type || (!is_floating(*plain) && !is_floating(argument.type)));
    }
    return fits ? "" : formatted("{} is given for the kernel's {}", given, parameter.type);
}

} // namespace culimit
