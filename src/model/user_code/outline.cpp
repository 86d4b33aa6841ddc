#include "model/user_code/outline.h"

#include <sstream>

namespace culimit {
namespace {

// Whether one instruction multiplies blockIdx.x by blockDim.x.
bool multiplies_block_index(std::string_view body) {
    std::vector<std::string> indices;
    std::vector<std::string> sizes;
    std::istringstream lines(replaced(replaced(std::string(body), ",", " "), ";", " "));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string instruction;
        std::string result;
        std::array<std::string, 2> operands;
        words >> instruction >> result >> operands[0] >> operands[1];
        const auto uses = [&](const std::vector<std::string>& registers) {
            return contains(registers, operands[0]) || contains(registers, operands[1]);
        };
        const bool copies = instruction.starts_with("mov") || instruction.starts_with("cvt");
        if (copies && (operands[0] == "%ctaid.x" || uses(indices))) {
            indices.push_back(result);
        } else if (copies && (operands[0] == "%ntid.x" || uses(sizes))) {
            sizes.push_back(result);
        } else if ((instruction.starts_with("mul") || instruction.starts_with("mad")) &&
                   uses(indices) && uses(sizes)) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string obstacle_to_call(const CalleeOutline& callee) {
    for (const ParameterOutline& parameter : callee.parameters) {
        if (parameter.kind == ParameterOutline::Kind::unsupported ||
            (parameter.by_reference && callee.launch)) {
            return formatted("culimit cannot make up its {}; wrap it in a function of pointers, "
                             "numbers and plain structs",
                             parameter.shown_type.empty() ? "parameters" : parameter.shown_type);
        }
    }
    return std::ranges::any_of(callee.parameters, &ParameterOutline::holds_pointer)
               ? ""
               : "it takes no buffer";
}

std::optional<VectorType> type_named(const std::string& name) {
    const std::optional<ElementType> plain = DeclaredParameter{name}.plain_type();
    return plain ? VectorType{*plain, 1}
                 : vector_type_named(name.substr(0, name.find_first_of(" *&")));
}

ParameterOutline outline_of(const DeclaredParameter& parameter) {
    using Kind = ParameterOutline::Kind;
    const std::optional<VectorType> type =
        parameter.type.empty() ? std::nullopt : type_named(parameter.type);
    return {.kind = parameter.type == "CUstream_st*" ? Kind::stream
                    : parameter.type.ends_with("**") || parameter.type.ends_with("* const*")
                        ? Kind::unsupported
                    : parameter.is_pointer()   ? Kind::pointer
                    : parameter.type == "bool" ? Kind::flag
                    : type                     ? Kind::number
                                               : Kind::unsupported,
            .shown_type = parameter.shown_type(),
            .type = type,
            .is_read_only = parameter.is_read_only(),
            .by_reference = parameter.is_reference()};
}

LaunchHints launch_hints(const std::string& symbol, std::string_view ptx) {
    std::string_view body = ptx.substr(std::min(ptx.size(), ptx.rfind(".entry " + symbol + "(")));
    body = body.substr(0, body.find("\n}"));
    const auto has = [&](std::string_view text) {
        return body.find(text) != std::string_view::npos;
    };
    LaunchHints hints{.numbers_its_threads = multiplies_block_index(body),
                      .uses_y = has("%ctaid.y"),
                      .has_dynamic_shared = ptx.find(".extern .shared") != std::string_view::npos,
                      // The driver puts the address of the grid's barrier there.
                      .is_cooperative = has("%envreg")};
    for (const std::string_view bound : {".maxntid", ".reqntid"}) {
        if (has(bound)) {
            hints.block = std::strtoul(&body[body.find(bound) + bound.size()], nullptr, 10);
        }
    }
    return hints;
}

} // namespace culimit
