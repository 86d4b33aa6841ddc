#include "model/plan/burn.h"

#include "probes/burn_plan.h"
#include "probes/description/cublas.h"
#include "probes/load_parameters.h"

namespace culimit {
namespace {

constexpr i64 kLargestSide = 32768;

Circulant product_of(const ProbeInput& input) {
    const auto lines = [&](std::string_view name) {
        input.require_multiple(name, kBurnTile);
        return Lines{static_cast<u32>(input.size(name)), static_cast<u32>(input.salt_for(name))};
    };
    if (!std::has_single_bit(input.size("k"))) {
        throw ValueError(
            formatted("'k' is {}, and must be a power of two", with_commas(input.size("k"))));
    }
    return {lines("m"), lines("n"), static_cast<u32>(input.size("k"))};
}

// One cublasGemmEx for each scale, with the operands laid out as `operand_of` has them.
void add_cublas_calls(Burn& burn, Plan& plan, const ProbeInput& input) {
    using namespace routines;
    CallBuilder calls(input, plan, "cublas");
    const SlotValue handle = calls.slot("handle", "cublasHandle_t", sizeof(void*));
    burn.set_up = {
        calls.call(LibraryCall::Purpose::create_handle, "cublasCreate_v2", {SlotAddress{handle}})};
    const bool tensor = uses_tensor_cores(burn.type);
    const ElementType in = operand_type(burn.type);
    const ElementType out = result_type(burn.type);
    const SizedInteger m = int32_value(input.number("m"));
    const SizedInteger n = int32_value(input.number("n"));
    const SizedInteger k = int32_value(input.number("k"));
    const SlotAddress zero{calls.slot("beta", out, 0)};
    for (const i32 scale : kBurnScales) {
        burn.products.push_back(calls.call(
            LibraryCall::Purpose::under_test, "cublasGemmEx",
            {handle, operation_of(tensor), operation_of(!tensor), m, n, k,
             SlotAddress{calls.slot("alpha", out, scale)}, OperandAddress{burn.a, in},
             data_type_of(in), tensor ? k : m, OperandAddress{burn.b, in}, data_type_of(in),
             tensor ? k : n, zero, OperandAddress{burn.c, out}, data_type_of(out), m,
             compute_type_of(out, burn.type == BurnType::tf32 ? "tf32" : "auto"),
             kDefaultGemmAlgorithm}));
    }
}

// Only cuBLASLt multiplies FP8.
void add_cublas_lt_calls(Burn& burn, Plan& plan, const ProbeInput& input) {
    using namespace routines;
    using Purpose = LibraryCall::Purpose;
    constexpr u64 kWorkspaceBytes = u64{32} << 20;
    CallBuilder calls(input, plan, "cublasLt");
    const SlotValue handle = calls.slot("handle", "cublasLtHandle_t", sizeof(void*));
    burn.set_up = {calls.call(Purpose::create_handle, "cublasLtCreate", {SlotAddress{handle}})};
    const auto create = [&](const char* name, std::string_view type, const std::string& kind,
                            CallArguments passed) {
        const SlotValue object = calls.slot(name, type, sizeof(void*));
        passed.insert(passed.begin(), SlotAddress{object});
        burn.set_up.push_back(calls.call(Purpose::set_up, kind + "Create", passed));
        burn.set_up.push_back(calls.call(Purpose::clean_up, kind + "Destroy", {object}));
        return object;
    };
    const ElementType in = operand_type(burn.type);
    const ElementType out = result_type(burn.type);
    const auto layout = [&](const char* name, ElementType type, const char* rows,
                            const char* columns) {
        const SizedInteger height = int64_value(input.number(rows));
        return create(name, "cublasLtMatrixLayout_t", "cublasLtMatrixLayout",
                      {data_type_of(type), height, int64_value(input.number(columns)), height});
    };
    const SlotValue product = create("operation", "cublasLtMatmulDesc_t", "cublasLtMatmulDesc",
                                     {compute_type_of(out, "auto"), data_type_of(out)});
    burn.set_up.push_back(
        calls.call(Purpose::set_up, "cublasLtMatmulDescSetAttribute",
                   {product, Constant{"CUBLASLT_MATMUL_DESC_TRANSA", 3},
                    SlotAddress{calls.slot("transposed", "cublasOperation_t", operation_of(true))},
                    int64_value(4)}));
    const SlotValue a = layout("layout_a", in, "k", "m");
    const SlotValue b = layout("layout_b", in, "k", "n");
    const SlotValue c = layout("layout_c", out, "m", "n");
    const BufferId workspace = plan.add(
        {"workspace", ElementType::uint8, kWorkspaceBytes, noise(input.salt_for("workspace"))});
    const SlotAddress zero{calls.slot("beta", out, 0)};
    const OperandAddress result{burn.c, out};
    for (const i32 scale : kBurnScales) {
        burn.products.push_back(
            calls.call(Purpose::under_test, "cublasLtMatmul",
                       {handle, product, SlotAddress{calls.slot("alpha", out, scale)},
                        OperandAddress{burn.a, in}, a, OperandAddress{burn.b, in}, b, zero, result,
                        c, result, c, nullptr, OperandAddress{workspace, ElementType::uint8},
                        int64_value(kWorkspaceBytes), Stream{}}));
    }
}

Plan plan_burn(const ProbeInput& input) {
    Burn burn{input.choice<BurnType>("type"), input.choice<Engine>("engine"), product_of(input),
              input.salt_for("sequences"), input.real("pulse")};
    Plan plan;
    add_burn_buffers(burn, plan, input);
    (burn.type == BurnType::fp8 ? add_cublas_lt_calls : add_cublas_calls)(burn, plan, input);
    Load load{std::nullopt, burn, input.size("passes"), input.real(kDurationParameter)};
    if (const u64 bytes = input.size("memory"); bytes != 0) {
        load.memory =
            add_memory_test(plan, input, std::max<u64>(bytes, 16), MemoryPattern::random, 0);
    }
    plan.test(load);
    return plan;
}

} // namespace

void add_burn_buffers(Burn& burn, Plan& plan, const ProbeInput& input) {
    const auto add = [&](const char* name, ElementType type, u64 count) {
        return plan.add({name, type, count * size_of(type), noise(input.salt_for(name))});
    };
    const u64 m = burn.product.rows.count;
    const u64 n = burn.product.columns.count;
    const u64 k = burn.product.terms;
    burn.a = add("A", operand_type(burn.type), m * k);
    burn.b = add("B", operand_type(burn.type), n * k);
    burn.c = add("C", result_type(burn.type), m * n);
    burn.sequences = add("sequences", ElementType::int64, 2 * k);
    burn.answers = add("answers", result_type(burn.type), k);
    burn.tile_makers = add("tile_makers", ElementType::uint32, m / kBurnTile * (n / kBurnTile));
}

Probe burn_probe() {
    return {
        "burn",
        "Multiplies matrices without pause, and checks every element of every product against "
        "the host's exact answer.",
        {choice_parameter("type", "f32", "The type of A and B. The last four use tensor cores.",
                          all_names<BurnType>()),
         choice_parameter("engine", "auto",
                          "Whether cuBLAS or culimit's own kernel multiplies. auto uses cuBLAS if "
                          "the toolkit has it.",
                          all_names<Engine>()),
         load_duration_parameter(), passes_parameter("The minimum number of multiplies."),
         duration_parameter(
             "pulse", "0",
             "The load is on for this long, and then off for as long. With 0 it is steady."),
         number_parameter("memory", "0",
                          "Bytes for a memory test that alternates with the multiplies and takes "
                          "half of the time.",
                          0),
         number_parameter("m", "min(32768, 128 * ceil_div(device.multiprocessors, 2))",
                          "Rows of the result, a multiple of 128.", kBurnTile, kLargestSide),
         number_parameter("n", "8192", "Columns of the result, a multiple of 128.", kBurnTile,
                          kLargestSide),
         number_parameter(
             "k",
             "if(type == 'f64', if(device.watchdog, 1024, 4096), if(type == 'fp8', 32768, 16384))",
             "Terms in each sum, a power of two.", kBurnTile, kLargestSide)},
        plan_burn,
        {"cublas", "cublasLt"},
        "burn"};
}

} // namespace culimit
