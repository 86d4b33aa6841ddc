#include "probes/description/cublas_lt.h"

#include "probes/description/gemm_scalars.h"
#include "probes/description/gemm_types.h"
#include "probes/description/lt_choice.h"
#include "probes/description/lt_descriptors.h"
#include "probes/description/lt_fusion.h"

namespace culimit::routines {
namespace {

Argument product_descriptor(const Operand& a, const Operand& b) {
    return {[=](CallBuilder& call) {
                const SlotValue made = call.create(
                    "operation", "cublasLtMatmulDesc_t", "cublasLtMatmulDescCreate",
                    "cublasLtMatmulDescDestroy",
                    {compute_type_of(gemm_sum_type(call.input), call.input.word("compute_type")),
                     data_type_of(gemm_scale_type(call.input))});
                const auto set_operation = [&](const Operand& factor, Constant attribute) {
                    if (factor.is_transposed(call.input)) {
                        set_attribute(call, "MatmulDesc", made, attribute,
                                      call.slot(std::string(factor.transpose_flag),
                                                "cublasOperation_t",
                                                operation_of(true, call.input.flag(kConjugate))));
                    }
                };
                set_operation(a, {"CUBLASLT_MATMUL_DESC_TRANSA", 3});
                set_operation(b, {"CUBLASLT_MATMUL_DESC_TRANSB", 4});
                if (const i64 target = call.input.number("sm_count"); target != 0) {
                    set_attribute(call, "MatmulDesc", made,
                                  {"CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET", 15},
                                  call.slot("sm_count", ElementType::int32, target));
                }
                call.pass(made);
            },
            {number_parameter("sm_count", "0", "The SMs that cuBLASLt should plan for; 0 for all.",
                              0, std::numeric_limits<i32>::max())}};
}

Argument with_layout(const Operand& matrix) {
    const Argument::Pass layout = [name = matrix.name](CallBuilder& call) {
        call.pass(layout_of(call, name));
    };
    return in_turn({address_of(matrix), layout});
}

// Its address and its size.
Argument given_workspace() {
    return {[](CallBuilder& call) {
                const SizedInteger bytes = int64_value(call.input.number("workspace"));
                call.pass(bytes.value != 0 ? CallArgument(call.allocate_workspace(bytes)) : nullptr,
                          bytes);
            },
            {workspace_parameter()}};
}

} // namespace

Routine cublas_lt_matmul(const Operand& a, const Operand& b, const Operand& c, const Operand& d) {
    const Argument::Pass stream = [](CallBuilder& call) { call.pass(Stream{}); };
    Routine routine{.libraries = {"cublasLt"},
                    .symbol = fixed_text("cublasLtMatmul"),
                    .manual_section = fixed_text("cublasLtMatmul()"),
                    .signature = library_handle("cublasLtHandle_t", "cublasLtCreate")};
    return with_fusion_rules(
        routine
            .arguments(product_descriptor(a, b), gemm_scalar("alpha", gemm_scale_type),
                       with_layout(a), with_layout(b), gemm_scalar("beta", gemm_scale_type),
                       with_layout(c), with_layout(d), fusion_attributes(),
                       chosen_algorithm({a.name, b.name, c.name, d.name}), given_workspace(),
                       stream, recorded_algorithm())
            .require(
                [](const ProbeInput& input) {
                    return input.number("lt_algorithm") < 0 || input.number("lt_rank") == 0;
                },
                "the heuristic offers one configuration of an 'lt_algorithm', so 'lt_rank' must be "
                "0"));
}

} // namespace culimit::routines
