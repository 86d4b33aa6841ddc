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
        .signature = library_handle("cublasHandle_t", "cublasCreate_v2", "cublasSetStream_v2")}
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
    return {[=](CallBuilder& call) {
                call.pass(operation_of(call.input.flag(flag), call.input.flag(kConjugate)));
            },
            {as_role(ParameterRole::layout, flag_parameter(flag, "false", help)),
             as_role(ParameterRole::layout,
                     flag_parameter(kConjugate, "false",
                                    "Whether what is transposed is conjugated too."))}};
}

Constant operation_of(bool transposed, bool conjugated) {
    return !transposed  ? Constant{"CUBLAS_OP_N", 0}
           : conjugated ? Constant{"CUBLAS_OP_C", 2}
                        : Constant{"CUBLAS_OP_T", 1};
}

ElementType sum_type_of(ElementType result) {
    return size_of(result) < 4 ? ElementType::f32 : result;
}

Constant compute_type_of(ElementType sum_type, std::string_view precision) {
    const auto either = [&](Constant usual, std::string_view pedantic) {
        return precision == "pedantic" ? Constant{pedantic, usual.value + 1} : usual;
    };
    switch (part_of(sum_type)) {
    case ElementType::f16:
        return {"CUBLAS_COMPUTE_16F", 64};
    case ElementType::f64:
        return either({"CUBLAS_COMPUTE_64F", 70}, "CUBLAS_COMPUTE_64F_PEDANTIC");
    case ElementType::int32:
        return either({"CUBLAS_COMPUTE_32I", 72}, "CUBLAS_COMPUTE_32I_PEDANTIC");
    default:
        return precision == "tf32"
                   ? Constant{"CUBLAS_COMPUTE_32F_FAST_TF32", 77}
                   : either({"CUBLAS_COMPUTE_32F", 68}, "CUBLAS_COMPUTE_32F_PEDANTIC");
    }
}

Parameter workspace_parameter() {
    return as_role(ParameterRole::workspace,
                   number_parameter(
                       "workspace", "32 MiB",
                       "Bytes of workspace for cuBLASLt, and with 'own_workspace' for cuBLAS.", 0));
}

Argument handle_workspace() {
    const Argument::Pass set_workspace = [](CallBuilder& call) {
        if (call.input.flag("own_workspace")) {
            const CallArgument handle = call.arguments.front();
            const SizedInteger bytes = int64_value(call.input.number("workspace"));
            call.set_up("cublasSetWorkspace_v2", {handle, call.allocate_workspace(bytes), bytes});
            // Setting its stream is what gives a handle its own pool back.
            call.clean_up("cublasSetStream_v2", {handle, Stream{}});
        }
    };
    return {set_workspace,
            {workspace_parameter(),
             as_role(ParameterRole::workspace,
                     flag_parameter(
                         "own_workspace", "false",
                         "Whether cuBLAS is given a workspace, in place of its own pool."))}};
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
