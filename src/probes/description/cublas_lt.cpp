#include "probes/description/cublas_lt.h"

namespace culimit::routines {
namespace {

// Of the report's details, and of the algorithm's configuration.
constexpr auto kAlgorithmDetails = std::to_array<std::pair<std::string_view, Constant>>(
    {{"algorithm", {"CUBLASLT_ALGO_CONFIG_ID", 0}},
     {"tile", {"CUBLASLT_ALGO_CONFIG_TILE_ID", 1}},
     {"split_k", {"CUBLASLT_ALGO_CONFIG_SPLITK_NUM", 2}},
     {"reduction", {"CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME", 3}},
     {"swizzling", {"CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING", 4}},
     {"custom_option", {"CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION", 5}},
     {"stages", {"CUBLASLT_ALGO_CONFIG_STAGES_ID", 6}}});

constexpr auto kAlignmentPreferences =
    std::to_array<Constant>({{"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES", 5},
                             {"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES", 6},
                             {"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES", 7},
                             {"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES", 8}});

// A, B, C and D.
using MatrixNames = std::array<std::string_view, 4>;

// `kind` is such as "MatrixLayout".
void set_attribute(CallBuilder& call, std::string_view kind, SlotValue object, Constant attribute,
                   SlotValue value) {
    call.set_up(
        formatted("cublasLt{}SetAttribute", kind),
        {object, attribute, SlotAddress{value}, int64_value(static_cast<i64>(value.bytes))});
}

Argument product_descriptor(const Operand& a, const Operand& b, const TypeRule& sum_type) {
    return {[=](CallBuilder& call) {
        const ElementType type = sum_type(call.input);
        const SlotValue made = call.create(
            "operation", "cublasLtMatmulDesc_t", "cublasLtMatmulDescCreate",
            "cublasLtMatmulDescDestroy",
            {compute_type_of(type, call.input.word("compute_type")), data_type_of(type)});
        const auto set_operation = [&](const Operand& factor, Constant attribute) {
            if (factor.is_transposed(call.input)) {
                set_attribute(call, "MatmulDesc", made, attribute,
                              call.slot(std::string(factor.transpose_flag), "cublasOperation_t",
                                        operation_of(true, call.input.flag(kConjugate))));
            }
        };
        set_operation(a, {"CUBLASLT_MATMUL_DESC_TRANSA", 3});
        set_operation(b, {"CUBLASLT_MATMUL_DESC_TRANSB", 4});
        call.pass(made);
    }};
}

// It is made when it is first asked for.
SlotValue layout_of(CallBuilder& call, std::string_view name) {
    const auto named = [&](std::string_view what) { return formatted("{}_{}", name, what); };
    if (const std::optional<SlotValue> made = call.find_slot(named("layout"))) {
        return *made;
    }
    const PlacedOperand& placed = call.operand(name);
    const Operand& matrix = placed.described;
    const SlotValue layout = call.create(
        named("layout"), "cublasLtMatrixLayout_t", "cublasLtMatrixLayoutCreate",
        "cublasLtMatrixLayoutDestroy",
        {data_type_of(placed.type), integer_of(matrix.stored_rows(call.input), call.input),
         integer_of(matrix.stored_columns(call.input), call.input),
         matrix.is_broadcast(call.input) ? int64_value(0) : integer_of(matrix.stride, call.input)});
    if (matrix.is_in_row_order(call.input)) {
        set_attribute(
            call, "MatrixLayout", layout, {"CUBLASLT_MATRIX_LAYOUT_ORDER", 1},
            call.slot(named("order"), "cublasLtOrder_t", Constant{"CUBLASLT_ORDER_ROW", 1}));
    }
    if (const SizedInteger batch = integer_of(matrix.batch, call.input, 4); batch.value > 1) {
        require_32_bits(call.input, matrix.batch.parameter_in(call.input.params),
                        "cuBLASLt's batch count");
        set_attribute(call, "MatrixLayout", layout, {"CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT", 5},
                      call.slot(named("batch"), batch));
        set_attribute(call, "MatrixLayout", layout,
                      {"CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET", 6},
                      call.slot(named("batch_stride"), placed.batch_stride()));
    }
    return layout;
}

Argument with_layout(const Operand& matrix) {
    const Argument::Pass layout = [name = matrix.name](CallBuilder& call) {
        call.pass(layout_of(call, name));
    };
    return in_turn({address_of(matrix), layout});
}

// Of every matrix of a batch, up to the 256 bytes that the heuristic assumes unless it is told.
i64 alignment_of(const PlacedOperand& matrix, const CallBuilder& call) {
    const u64 start =
        lay_out(call.plan.buffers[matrix.buffer].bytes, call.input.guard, kPlainGranule)
            .zone_before +
        matrix.shape.view.offset * size_of(matrix.type);
    const u64 step = matrix.described.batch.in(call.input) > 1
                         ? static_cast<u64>(matrix.batch_stride().value) * size_of(matrix.type)
                         : 0;
    // The heuristic reads the alignment of leading dimensions from the layouts, but not that of a D
    // apart from C. The manual counts it as part of a matrix's alignment.
    const u64 pitch = matrix.described.access == Access::out
                          ? matrix.shape.view.stride.divisor * size_of(matrix.type)
                          : 0;
    return i64{1} << std::countr_zero(start | step | pitch | kPlainGranule);
}

SlotValue preference_for(CallBuilder& call, const MatrixNames& matrices) {
    const SlotValue made =
        call.create("preference", "cublasLtMatmulPreference_t", "cublasLtMatmulPreferenceCreate",
                    "cublasLtMatmulPreferenceDestroy", {});
    set_attribute(
        call, "MatmulPreference", made, {"CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES", 1},
        call.slot("workspace_bytes", ElementType::uint64, call.input.number("workspace")));
    for (std::size_t at = 0; at < matrices.size(); ++at) {
        set_attribute(call, "MatmulPreference", made, kAlignmentPreferences.at(at),
                      call.slot(formatted("{:c}_alignment", "ABCD"[at]), ElementType::uint32,
                                alignment_of(call.operand(matrices.at(at)), call)));
    }
    return made;
}

// Has the heuristic offer only its best configuration of one algorithm.
void limit_search(CallBuilder& call, const MatrixNames& matrices, ElementType sum_type,
                  SlotValue preference, const SlotAddress& first_algorithm) {
    CallArguments passed{call.arguments.at(0),
                         compute_type_of(sum_type, call.input.word("compute_type")),
                         data_type_of(sum_type)};
    for (const std::string_view matrix : matrices) {
        passed.emplace_back(data_type_of(call.operand(matrix).type));
    }
    passed.insert(passed.end(), {int32_value(call.input.number("lt_algorithm")), first_algorithm});
    call.set_up("cublasLtMatmulAlgoInit", std::move(passed));
    set_attribute(call, "MatmulPreference", preference, {"CUBLASLT_MATMUL_PREF_SEARCH_MODE", 0},
                  call.slot("search_mode", "cublasLtMatmulSearch_t",
                            Constant{"CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID", 1}));
}

void pass_algorithm(CallBuilder& call, const MatrixNames& matrices, ElementType sum_type) {
    const u64 rank = call.input.size("lt_rank");
    const SlotValue offered =
        call.plan.add(Slot{"offered", "cublasLtMatmulHeuristicResult_t", 96, {}, rank + 1});
    const SlotAddress algorithm{{offered.slot, 64, "algo", 0, rank}};
    const SlotValue found = call.slot("algorithms", "int", 4);
    const SlotValue preference = preference_for(call, matrices);
    if (call.input.number("lt_algorithm") >= 0) {
        limit_search(call, matrices, sum_type, preference, {{offered.slot, 64, "algo"}});
    }
    // The handle and the operation come first, as in the product itself.
    call.set_up("cublasLtMatmulAlgoGetHeuristic",
                {call.arguments.at(0), call.arguments.at(1), layout_of(call, matrices[0]),
                 layout_of(call, matrices[1]), layout_of(call, matrices[2]),
                 layout_of(call, matrices[3]), preference, int32_value(static_cast<i64>(rank + 1)),
                 SlotAddress{offered}, SlotAddress{found}});
    call.plan.test(RequireCount{
        found, static_cast<i64>(rank + 1),
        rank == 0 ? "cublasLtMatmulAlgoGetHeuristic offered no algorithm"
                  : "cublasLtMatmulAlgoGetHeuristic offered no algorithm of that rank"});
    const SlotValue value = call.slot("setting", "int", 4);
    const SlotValue written = call.slot("setting_bytes", "size_t", 8);
    for (const auto& [key, attribute] : kAlgorithmDetails) {
        call.set_up(
            "cublasLtMatmulAlgoConfigGetAttribute",
            {algorithm, attribute, SlotAddress{value}, int64_value(4), SlotAddress{written}});
        call.plan.test(NoteDetail{key, value});
    }
    call.plan.test(NoteDetail{"workspace_used", {offered.slot, 8, "workspaceSize", 64, rank}});
    call.pass(algorithm);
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

Routine cublas_lt_matmul(const Operand& a, const Operand& b, const Operand& c, const Operand& d,
                         const TypeRule& sum_type) {
    constexpr i64 kLastRank = 99;
    const Argument algorithm(
        [matrices = MatrixNames{a.name, b.name, c.name, d.name}, sum_type](CallBuilder& call) {
            pass_algorithm(call, matrices, sum_type(call.input));
        },
        {as_role(
             ParameterRole::rank,
             number_parameter("lt_rank", "0",
                              "Which of the algorithms that cuBLASLt's heuristic offers, from 0.",
                              0, kLastRank)),
         number_parameter("lt_algorithm", "-1",
                          "The id of the only algorithm that the heuristic may offer; -1 for any.",
                          -1, std::numeric_limits<i32>::max())});
    const Argument::Pass stream = [](CallBuilder& call) { call.pass(Stream{}); };
    return Routine{.libraries = {"cublasLt"},
                   .symbol = fixed_text("cublasLtMatmul"),
                   .manual_section = fixed_text("cublasLtMatmul()"),
                   .signature = library_handle("cublasLtHandle_t", "cublasLtCreate")}
        .arguments(product_descriptor(a, b, sum_type), alpha(sum_type), with_layout(a),
                   with_layout(b), beta(sum_type), with_layout(c), with_layout(d), algorithm,
                   given_workspace(), stream)
        .require(
            [](const ProbeInput& input) {
                return input.number("lt_algorithm") < 0 || input.number("lt_rank") == 0;
            },
            "the heuristic offers one configuration of an 'lt_algorithm', so 'lt_rank' must be 0");
}

} // namespace culimit::routines
