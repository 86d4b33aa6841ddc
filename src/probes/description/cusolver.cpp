#include "probes/description/cusolver.h"

namespace culimit::routines {
namespace {

Routine solver_routine(TextRule symbol, TextRule section, std::string narrow_interface) {
    // Most of these wait for the GPU, to read a pivot or to test convergence.
    return Routine{.libraries = {"cusolver", "cublas", "cublasLt", "cusparse"},
                   .symbol = std::move(symbol),
                   .manual_section = std::move(section),
                   .narrow_interface = fixed_text(std::move(narrow_interface)),
                   .signature = library_handle("cusolverDnHandle_t", "cusolverDnCreate"),
                   .is_repeatable = true}
        .parameters({type_parameter("type", "f32", "Element type.", blas_types())})
        .not_captured();
}

} // namespace

Routine cusolver(std::string_view name) {
    return solver_routine(fixed_text(formatted("cusolverDnX{}", name)),
                          fixed_text(formatted("cusolverDnX{}()", name)), "");
}

Routine cusolver_32_bit(std::string_view name, std::string_view complex_name) {
    return solver_routine(
        [=](const ProbeInput& input) {
            return formatted("cusolverDn{:c}{}", type_letter(input.choice<ElementType>("type")),
                             is_complex(input) && !complex_name.empty() ? complex_name : name);
        },
        fixed_text(formatted("cusolverDn<t>{}()", name)), "this routine");
}

Argument solver_options() {
    return {[](CallBuilder& call) {
        call.pass(call.create("options", "cusolverDnParams_t", "cusolverDnCreateParams",
                              "cusolverDnDestroyParams", {}));
    }};
}

Argument typed(const Operand& operand) {
    return in_turn({data_type(operand.type), operand});
}

Argument compute_type_and_workspaces() {
    return in_turn({data_type(type_in("type")), workspaces()});
}

Argument workspaces(std::optional<Quantity> after) {
    return {[after = std::move(after)](CallBuilder& call) {
        const SlotValue on_device = call.slot("workspace_bytes", "size_t", 8);
        const SlotValue on_host = call.slot("host_workspace_bytes", "size_t", 8);
        CallArguments last{SlotAddress{on_device}, SlotAddress{on_host}};
        if (after) {
            last.emplace_back(integer_of(*after, call.input));
        }
        call.query(call.symbol + "_bufferSize", last);
        call.pass(call.allocate_asked_workspace(on_device), on_device);
        call.pass(call.allocate_workspace(on_host, Side::host), on_host);
    }};
}

Argument workspace_of_elements() {
    return {[](CallBuilder& call) {
        const SlotValue count = call.slot("lwork", "int", 4);
        call.query(call.symbol + "_bufferSize", {SlotAddress{count}});
        call.pass(call.allocate_asked_workspace(count, call.input.choice<ElementType>("type")),
                  count);
    }};
}

Argument eigen_mode() {
    return flag("vectors", "Whether the vectors are computed too.", {"CUSOLVER_EIG_MODE_VECTOR", 1},
                {"CUSOLVER_EIG_MODE_NOVECTOR", 0});
}

} // namespace culimit::routines
