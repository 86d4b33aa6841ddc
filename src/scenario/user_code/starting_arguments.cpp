#include "scenario/user_code/starting_arguments.h"

#include "scenario/setting_reader.h"
#include "scenario/user_code/formula_check.h"

#include <bit>

namespace culimit {
namespace {

using OutlineKind = ParameterOutline::Kind;

// Of a struct that a pointer leads to, where its size is not known.
constexpr u64 kGuessedBytes = 64;

constexpr const char* kLikeInput =
    "([dg]_)?(in|inp|input|idata|src|source|x|a|b|q|k|v|w|weights?|bias|gamma|beta)\\d?(_.*)?";
constexpr const char* kLikeOutput = "(.*_)?(out|output|odata|o|dst|dest|y|z|c|results?)\\d?(_.*)?";
constexpr const char* kLikeReduction =
    "(.*_)?(sums?|means?|max(es|ima)?|min(s|ima)?|norms?|rstd|vars?|loss(es)?|lse)";
constexpr const char* kLikeScratch = ".*(temp|tmp|scratch|work).*";

template <class Parameters, class Work>
void for_each_leaf(Parameters& parameters, const Work& work) {
    for (auto& parameter : parameters) {
        parameter.members.empty() ? work(parameter) : for_each_leaf(parameter.members, work);
    }
}

bool can_be_size(const ParameterOutline& one) {
    return one.kind == OutlineKind::number && one.count == 1 && one.type && one.type->lanes == 1 &&
           !is_floating(one.type->part) && size_of(one.type->part) >= 4;
}

Json zeros(const std::string& name, u64 bytes) {
    return {{"name", name}, {"scalar", "u8"}, {"value", std::vector<int>(bytes)}};
}

class ArgumentWriter {
public:
    ArgumentWriter(const CalleeOutline& callee, const SizeGuess& sizes, const GivenShapes& shapes)
        : callee_(callee), sizes_(sizes), shapes_(shapes) {
        for_each_leaf(callee.parameters, [&](const ParameterOutline& one) {
            made_.names.push_back(one.name);
            if (one.kind == OutlineKind::pointer) {
                buffers_.push_back(&one);
            }
        });
    }

    StartingArguments write() {
        for (const ParameterOutline& parameter : callee_.parameters) {
            Json& entry = made_.list.emplace_back(argument(parameter).entry);
            if (parameter.by_reference) {
                entry["by_reference"] = true;
            }
        }
        if (returns_output()) {
            const ParameterOutline result{.name = "result", .type = buffers_.front()->type};
            made_.names.push_back(result.name);
            made_.list.emplace_back(sized_buffer(result))
                .update({{"returned", true}, {"check", "repeats"}});
        }
        return std::move(made_);
    }

private:
    struct Laid {
        Json entry;
        u64 bytes;
        u64 alignment;
    };

    // Such as the sum of each row.
    bool is_one_for_each_row(const ParameterOutline& buffer) const {
        return sizes_.shape.size() > 1 && !buffer.is_read_only &&
               is_named_like(buffer.name, kLikeReduction);
    }

    static bool seems_output(const ParameterOutline* buffer) {
        return !buffer->is_read_only &&
               (buffer->is_written || is_named_like(buffer->name, kLikeOutput));
    }

    bool returns_output() const {
        return callee_.returns_array && std::ranges::none_of(buffers_, seems_output);
    }

    bool is_input(const ParameterOutline& buffer) const {
        const auto is_like_input = [](const ParameterOutline* one) {
            return one->is_read_only || (!one->is_written && is_named_like(one->name, kLikeInput));
        };
        const bool names_its_outputs = std::ranges::any_of(buffers_, &ParameterOutline::is_written);
        return buffer.is_read_only || returns_output() ||
               (names_its_outputs && !seems_output(&buffer)) ||
               (is_like_input(&buffer) && !std::ranges::all_of(buffers_, is_like_input));
    }

    Laid argument(const ParameterOutline& parameter) {
        switch (parameter.kind) {
        case OutlineKind::pointer:
            return {buffer(parameter), sizeof(void*), sizeof(void*)};
        case OutlineKind::stream:
            return {{{"stream", true}}, sizeof(void*), sizeof(void*)};
        case OutlineKind::structure:
            return structure(parameter);
        case OutlineKind::opaque:
            made_.notes.push_back(formatted("'{}' is passed as zeros", parameter.name));
            return {zeros(parameter.name, parameter.bytes), parameter.bytes, 1};
        default:
            return scalar(parameter);
        }
    }

    // It is padded wherever the scenario's own layout would differ from the compiler's.
    Laid structure(const ParameterOutline& whole) {
        Laid laid{{{"name", whole.name}, {"struct", Json::array()}}, 0, 1};
        Json& members = laid.entry["struct"];
        const auto pad_to = [&](u64 offset, u64 alignment) {
            if (round_up(laid.bytes, alignment) < offset) {
                members.push_back(zeros("padding", offset - laid.bytes));
            }
            laid.bytes = offset;
        };
        for (const ParameterOutline& member : whole.members) {
            const Laid own = argument(member);
            pad_to(member.offset, own.alignment);
            members.push_back(own.entry);
            laid.bytes += own.bytes;
            laid.alignment = std::max(laid.alignment, own.alignment);
        }
        pad_to(whole.bytes, laid.alignment);
        return laid;
    }

    // A factor of 1 or a term of 0 would hide whether the code did its work.
    Json value_for(const ParameterOutline& number) {
        if (is_floating(number.type.value().part)) {
            return is_named_like(number.name, "eps.*") ? 1e-5 : 0.375 + 0.25 * (reals_++ % 3);
        }
        if (number.kind == OutlineKind::flag ||
            is_named_like(number.name, ".*(offset|start|begin|seed).*")) {
            return 0;
        }
        // A larger size or stride would lead out of the buffers.
        return is_named_like_size(number.name) ? 1 : 3;
    }

    Laid scalar(const ParameterOutline& number) {
        const VectorType type = number.type.value();
        const std::string* const size =
            can_be_size(number) ? find_named(sizes_.scalars, number.name) : nullptr;
        const Json value = size != nullptr ? expression_json(*size) : value_for(number);
        if (size == nullptr) {
            made_.guesses.push_back(formatted("'{}' may be {}", number.name, dump(value)));
        }
        if (const u64 most = traits_of(type.part).largest_whole; size != nullptr) {
            const bool is_narrow =
                most >> 32 == 0 && contains(names_in(parse_expression(*size)), sizes_.swept);
            made_.notes.push_back(formatted(
                "'{}' is taken as {}{}", number.name, *size == number.name ? "a size" : *size,
                is_narrow ? ", which goes no further than " + with_commas(most) : ""));
            if (is_narrow) {
                add_missing(made_.limits, {formatted("{} < 2^{}", *size, std::bit_width(most))});
            }
        }
        const u64 parts = number.count * type.lanes;
        return {{{"name", number.name},
                 {"scalar", name_of(type)},
                 {"value", number.count == 1 ? value : Json(std::vector<Json>(parts, value))}},
                parts * size_of(type.part),
                type.alignment()};
    }

    Json sized_buffer(const ParameterOutline& pointer) {
        const bool is_void = !pointer.type && pointer.shown_type.starts_with("void");
        const VectorType type =
            pointer.type.value_or(VectorType{is_void ? ElementType::f32 : ElementType::uint8, 1});
        const std::vector<std::string>* const own = find_named(shapes_, pointer.name);
        std::vector<std::string> axes = own != nullptr                 ? *own
                                        : is_one_for_each_row(pointer) ? std::vector{sizes_.swept}
                                                                       : sizes_.shape;
        const u64 parts = pointer.type || is_void ? type.lanes
                          : pointer.bytes != 0    ? pointer.bytes
                                                  : kGuessedBytes;
        if (!pointer.type) {
            made_.notes.push_back(formatted("'{}' is a {}, and is given {} for each element",
                                            pointer.name, pointer.shown_type,
                                            is_void ? "an f32" : counted(parts, "byte")));
        }
        if (parts != type.lanes) {
            axes.push_back(std::to_string(parts));
        }
        for (const u64 factor : {parts * size_of(type.part), parts}) {
            const int shift = std::countr_zero(std::bit_floor(factor));
            made_.powers.insert({31 - shift, 32 - shift});
        }
        const bool is_free = is_name(pointer.name) && pointer.name != sizes_.swept &&
                             find_named(sizes_.vars, pointer.name) == nullptr &&
                             !is_taken_by_formulas(pointer.name);
        Json entry{{"name", is_free ? pointer.name : pointer.name + "_buffer"},
                   {"buffer", name_of(type)}};
        for (const std::string& axis : axes) {
            (axes.size() == 1 ? entry["count"] : entry["shape"].emplace_back()) =
                expression_json(axis);
        }
        return entry;
    }

    bool grows(const ParameterOutline& pointer) const {
        const std::vector<std::string>* const own = find_named(shapes_, pointer.name);
        return own == nullptr || contains(names_in(parse_expression(own->front())), sizes_.swept);
    }

    Json buffer(const ParameterOutline& pointer) {
        Json entry = sized_buffer(pointer);
        // Made-up bytes could be a struct's pointers, and need not all be written.
        if ((!pointer.type && !pointer.shown_type.starts_with("void")) ||
            is_named_like(pointer.name, kLikeScratch)) {
            return entry;
        }
        const bool has_input = std::ranges::any_of(
            buffers_, [&](const ParameterOutline* one) { return is_input(*one) && grows(*one); });
        const bool is_in_place = !has_input && !seems_output(&pointer);
        if (is_input(pointer) || is_in_place || (pointer.is_written && buffers_.size() == 1)) {
            entry["data"] = grows(pointer) ? "repeats" : "random";
            if (pointer.shown_type.starts_with("bool")) {
                entry["range"] = {0, 1};
            }
        }
        if (!is_input(pointer)) {
            const bool repeats = grows(pointer) && (has_input || entry.contains("data"));
            entry["check"] = repeats                  ? Json("repeats")
                             : entry.contains("data") ? Json(false)
                                                      : Json("written");
        }
        if (!pointer.is_read_only) {
            made_.guesses.push_back(formatted("'{}' is {}", entry["name"].get<std::string>(),
                                              is_input(pointer)        ? "only read"
                                              : entry.contains("data") ? "updated in place"
                                                                       : "written and not read"));
        }
        return entry;
    }

    const CalleeOutline& callee_;
    const SizeGuess& sizes_;
    const GivenShapes& shapes_;
    std::vector<const ParameterOutline*> buffers_;
    StartingArguments made_;
    int reals_ = 0;
};

void name_each(std::vector<ParameterOutline>& parameters, const std::string& stem,
               std::vector<std::string>& taken) {
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        std::string& name = parameters[at].name;
        name = name.empty()            ? formatted("{}{}", stem, at)
               : contains(taken, name) ? formatted("{}{}", stem, name)
                                       : name;
        taken.push_back(name);
        name_each(parameters[at].members, name + "_", taken);
    }
}

} // namespace

Json expression_json(const std::string& written) {
    const std::optional<i64> plain = plain_integer(written);
    return plain ? Json(*plain) : Json(written);
}

std::vector<std::string> name_parameters(CalleeOutline& callee) {
    std::vector<std::string> taken;
    name_each(callee.parameters, "arg", taken);
    std::vector<std::string> numbers;
    for_each_leaf(callee.parameters, [&](const ParameterOutline& one) {
        if (can_be_size(one)) {
            numbers.push_back(one.name);
        }
    });
    return numbers;
}

StartingArguments starting_arguments(const CalleeOutline& callee, const SizeGuess& sizes,
                                     const GivenShapes& shapes) {
    return ArgumentWriter(callee, sizes, shapes).write();
}

} // namespace culimit
