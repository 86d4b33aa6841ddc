#include "probes/description/cublas.h"

namespace culimit::routines {

Routine cublas(std::string_view name, std::vector<std::string_view> types) {
    constexpr std::string_view kLetter = "<t>";
    const std::size_t at = name.find(kLetter);
    const std::string before(at != std::string_view::npos ? name.substr(0, at) : "");
    const std::string after(before.empty() ? name : name.substr(at + kLetter.size()));
    const std::string_view usual_type = types.front();
    return Routine{
        .libraries = {"cublas", "cublasLt"},
        .symbol =
            [=](const ProbeInput& input) {
                const std::string letter(1, type_letter(input.choice<ElementType>("type")));
                return formatted("cublas{}{}{}_v2{}", before,
                                 before.empty() ? letter : lowered(letter), after,
                                 is_64_bit(input) ? "_64" : "");
            },
        .manual_section =
            [=](const ProbeInput& /*input*/) {
                return formatted("cublas{}<t>{}()", before, after);
            },
        .narrow_interface =
            [](const ProbeInput& input) {
                return is_64_bit(input) ? "" : formatted("{0}; use {0}64", input.word("api"));
            },
        .signature = library_handle("cublasHandle_t", "cublasCreate_v2")}
        .parameters({as_role(ParameterRole::interface,
                             choice_parameter("api", "cublas",
                                              "The interface with 32-bit or with 64-bit integers.",
                                              {"cublas", "cublas64"})),
                     type_parameter("type", usual_type, "Element type.", std::move(types))});
}

bool is_64_bit(const ProbeInput& input) {
    return input.word("api").ends_with("64");
}

char type_letter(ElementType type) {
    switch (type) {
    case ElementType::f16:
        return 'H';
    case ElementType::f32:
        return 'S';
    case ElementType::f64:
        return 'D';
    case ElementType::c32:
        return 'C';
    case ElementType::c64:
        return 'Z';
    default:
        throw std::logic_error(formatted("cuBLAS has no letter for {}", name_of(type)));
    }
}

Argument operation(std::string_view flag, std::string_view help) {
    return {[=](CallBuilder& call) { call.pass(operation_of(call.input.flag(flag))); },
            {as_role(ParameterRole::layout, flag_parameter(flag, "false", help))}};
}

Constant operation_of(bool transposed) {
    return transposed ? Constant{"CUBLAS_OP_T", 1} : Constant{"CUBLAS_OP_N", 0};
}

ElementType sum_type_of(ElementType result) {
    return size_of(result) < 4 ? ElementType::f32 : result;
}

Constant compute_type_of(ElementType sum_type) {
    return part_of(sum_type) == ElementType::f64 ? Constant{"CUBLAS_COMPUTE_64F", 70}
           : sum_type == ElementType::int32      ? Constant{"CUBLAS_COMPUTE_32I", 72}
                                                 : Constant{"CUBLAS_COMPUTE_32F", 68};
}

Argument result_on_device(const Operand& result) {
    const Argument::Pass set_mode = [](CallBuilder& call) {
        const CallArgument handle = call.arguments.front();
        call.set_up("cublasSetPointerMode_v2", {handle, Constant{"CUBLAS_POINTER_MODE_DEVICE", 1}});
        call.clean_up("cublasSetPointerMode_v2", {handle, Constant{"CUBLAS_POINTER_MODE_HOST", 0}});
    };
    return in_turn({set_mode, result});
}

} // namespace culimit::routines
