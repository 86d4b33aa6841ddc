#include "probes/description/cublas.h"

namespace culimit::routines {
namespace {

std::string with_letters(std::string_view name, ElementType type) {
    const std::size_t at = name.find('<');
    const std::string own(1, type_letter(type));
    const std::string of_parts(1, type_letter(part_of(type)));
    if (at == std::string_view::npos) {
        return own + std::string(name);
    }
    const std::string letters = name[at + 1] == 'm'                      ? own + lowered(of_parts)
                                : name[at + 1] == 'r' && own != of_parts ? of_parts + lowered(own)
                                : at != 0                                ? lowered(own)
                                                                         : own;
    return formatted("{}{}{}", name.substr(0, at), letters, name.substr(at + 3));
}

void forbid_reduced_precision(CallBuilder& call) {
    if (!allows_reduced_precision(call.input)) {
        const CallArgument handle = call.arguments.front();
        call.set_up("cublasSetMathMode",
                    {handle, Constant{"CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION", 16}});
        call.clean_up("cublasSetMathMode", {handle, Constant{"CUBLAS_DEFAULT_MATH", 0}});
    }
}

Routine named_routine(std::string_view name, std::vector<std::string_view> types,
                      std::string_view version, bool has_api) {
    const std::string_view usual_type = types.front();
    const std::size_t at = name.find('<');
    const std::string section =
        at == std::string_view::npos
            ? formatted("cublas<t>{}()", name)
            : formatted("cublas{}<t>{}()", name.substr(0, at), name.substr(at + 3));
    Routine routine{.libraries = {"cublas", "cublasLt"},
                    .symbol =
                        [=](const ProbeInput& input) {
                            return formatted("cublas{}{}{}",
                                             with_letters(name, input.choice<ElementType>("type")),
                                             version, has_api && is_64_bit(input) ? "_64" : "");
                        },
                    .manual_section = fixed_text(section),
                    .narrow_interface =
                        [=](const ProbeInput& input) {
                            return !has_api ? "this routine"
                                   : is_64_bit(input)
                                       ? ""
                                       : formatted("{0}; use {0}64", input.word("api"));
                        },
                    .signature = in_turn(
                        {library_handle("cublasHandle_t", "cublasCreate_v2", "cublasSetStream_v2"),
                         Argument(forbid_reduced_precision)}),
                    .is_repeatable = true};
    if (has_api) {
        routine.parameters({as_role(
            ParameterRole::interface,
            choice_parameter("api", "cublas", "The interface with 32-bit or with 64-bit integers.",
                             {"cublas", "cublas64"}))});
    }
    return routine.parameters(
        {type_parameter("type", usual_type, "Element type.", std::move(types))});
}

} // namespace

Routine cublas(std::string_view name, std::vector<std::string_view> types) {
    return named_routine(name, std::move(types), "_v2", true);
}

Routine cublas_extension(std::string_view name, std::vector<std::string_view> types) {
    return named_routine(name, std::move(types), "", true);
}

Routine cublas_32_bit(std::string_view name) {
    return named_routine(name, blas_types(), "", false);
}

bool is_64_bit(const ProbeInput& input) {
    return input.word("api").ends_with("64");
}

bool allows_reduced_precision(const ProbeInput& input) {
    return (!input.has("reduced_precision") || input.flag("reduced_precision")) &&
           (!input.has("promise") || input.choice<Promise>("promise") != Promise::precision);
}

bool ignores_output(const ProbeInput& input) {
    return input.real("beta") == 0;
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

Argument operation(std::string_view flag_name, std::string_view help) {
    return {[=](CallBuilder& call) {
                call.pass(operation_of(call.input.flag(flag_name), call.input.flag(kConjugate)));
            },
            {layout_flag(flag_name, help),
             layout_flag(kConjugate, "Whether transposed operands are conjugated too.")}};
}

Argument transposition(std::string_view flag_name, std::string_view help, bool conjugates) {
    return flag(flag_name, help, operation_of(true, conjugates), operation_of(false));
}

Argument fill_mode() {
    return mode("uplo", "The triangle that is stored.", "upper", {"CUBLAS_FILL_MODE_UPPER", 1},
                "lower", {"CUBLAS_FILL_MODE_LOWER", 0});
}

Argument diagonal_type() {
    return mode("diag", "With unit, the diagonal is taken to be ones.", "non_unit",
                {"CUBLAS_DIAG_NON_UNIT", 0}, "unit", {"CUBLAS_DIAG_UNIT", 1});
}

Argument side_mode(std::string_view name) {
    return mode(name, "The side of the product on which the square matrix stands.", "left",
                {"CUBLAS_SIDE_LEFT", 0}, "right", {"CUBLAS_SIDE_RIGHT", 1});
}

Argument diagonal_count(const char* name, std::string_view help, const char* within) {
    return {[=](CallBuilder& call) {
                if (call.input.number(name) >= call.input.number(within)) {
                    throw ValueError(formatted("'{}' must be less than '{}'", name, within));
                }
                call.pass(integer_of(name, call.input, call.integer_bytes));
            },
            {as_role(ParameterRole::layout,
                     number_parameter(name, formatted("min({} - 1, 2)", within), help, 0))}};
}

Argument order_of_a() {
    return size("n", "Order of A.");
}

Argument batch_count(std::string_view name) {
    return size(name, "Problems in the batch.", "2");
}

Operand packed_triangle(Access access) {
    Operand operand = Operand{"AP", access}.matrix("n", "n");
    operand.own_shape = [](const ProbeInput& input) {
        return packed_shape({input.size("n"), is_upper(input)});
    };
    return operand;
}

Quantity order_on_side() {
    return if_so({"side", "left"}, "m", "n");
}

Quantity size_off_side() {
    return if_so({"side", "left"}, "n", "m");
}

Condition has_effect(Quantity order) {
    return [order = std::move(order)](const ProbeInput& input) {
        return input.word("diag") != "unit" || order.in(input) > 1;
    };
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

Argument device_pointer_mode() {
    return {[](CallBuilder& call) {
        const CallArgument handle = call.arguments.front();
        call.set_up("cublasSetPointerMode_v2", {handle, Constant{"CUBLAS_POINTER_MODE_DEVICE", 1}});
        call.clean_up("cublasSetPointerMode_v2", {handle, Constant{"CUBLAS_POINTER_MODE_HOST", 0}});
    }};
}

Argument result_on_device(const Operand& result) {
    return in_turn({device_pointer_mode(), result});
}

Argument info_on_host() {
    return {[](CallBuilder& call) {
        const SlotValue info = call.slot("host_info", ElementType::int32, -1);
        call.pass(SlotAddress{info});
        call.after_call.emplace_back(RequireCount{info, 0, "the routine set info below 0"});
    }};
}

} // namespace culimit::routines
