// cuBLAS's products on arrays of pointers, and those by the 3m method.
#include "probes/description/gemm_types.h"

namespace culimit::routines {
namespace {

struct GemmOperands {
    Operand a = input("A").matrix("m", "k").transposed_by("transa").leading("lda");
    Operand b = input("B").matrix("k", "n").transposed_by("transb").leading("ldb");
    Operand c = in_out("C").matrix("m", "n").leading("ldc");

    GemmOperands& batched(bool by_pointers) {
        for (const auto& [operand, stride] :
             {std::pair(&a, "strideA"), std::pair(&b, "strideB"), std::pair(&c, "strideC")}) {
            operand->batched_by("batchCount", stride).has_pointer_array = by_pointers;
        }
        return *this;
    }
};

std::vector<Argument> gemm_shape() {
    return {operation("transa", "Whether A is stored transposed."),
            operation("transb", "Whether B is stored transposed."), size("m", "Rows of C."),
            size("n", "Columns of C."), size("k", "Terms in each sum.")};
}

Routine by_3m(std::string_view name, std::vector<std::string_view> types, const GemmOperands& of,
              bool is_strided) {
    const auto matrix = [&](const Operand& operand) {
        return is_strided ? in_turn({operand, batch_stride_of(operand)}) : Argument(operand);
    };
    return cublas_extension(name, std::move(types))
        .arguments(in_turn(gemm_shape()), alpha(), matrix(of.a), matrix(of.b), beta(), matrix(of.c))
        .compared(sums_of("k"))
        .passes_nan("A")
        .promises(Promise::nan_output, ignores_output)
        .repeats_along("m")
        .repeats_along("n")
        .takes(1e-13, {"m", "n", "k"});
}

// A grouped product takes an array for each number, with one element for each group.
Argument as_array(Argument number) {
    number.pass = [pass = std::move(number.pass)](CallBuilder& call) {
        pass(call);
        CallArgument& last = call.arguments.back();
        const Constant* const constant = std::get_if<Constant>(&last);
        last = SlotAddress{constant != nullptr
                               ? call.slot("operations", "cublasOperation_t", *constant)
                               : call.slot(std::get<SizedInteger>(last).formula.text() + "_array",
                                           std::get<SizedInteger>(last))};
    };
    return number;
}

// With one group, where it is grouped.
Routine on_pointers(bool is_grouped) {
    const std::string_view kind = is_grouped ? "GroupedBatched" : "Batched";
    // The typed grouped forms are for f32 and f64 alone.
    const Condition is_ex = [=](const ProbeInput& in) {
        return gemm_calls_ex(in) || (is_grouped && in.word("type") == "f16");
    };
    const auto number = [&](const Argument& one) { return is_grouped ? as_array(one) : one; };
    const auto matrix = [&](const Operand& operand) {
        const Argument::Pass as_void = [](CallBuilder& call) {
            std::get<OperandAddress>(call.arguments.back()).type = ElementType::uint8;
        };
        return in_turn({address_of(operand),
                        only_if(is_ex, in_turn({as_void, data_type(operand.type)})),
                        number(stride_of(operand))});
    };
    const TypeRule scale_type = [=](const ProbeInput& in) {
        return is_ex(in) ? sum_type_of(gemm_result_type(in)) : gemm_result_type(in);
    };
    const Argument::Pass compute_type = [=](CallBuilder& call) {
        call.pass(compute_type_of(scale_type(call.input)));
    };
    const Argument::Pass one_group = [](CallBuilder& call) {
        call.pass(SizedInteger{1, call.integer_bytes});
    };
    const auto stem = [=](const ProbeInput& in, const std::string& letter) {
        return is_ex(in) ? formatted("cublasGemm{}Ex", kind)
                         : formatted("cublas{}gemm{}", letter, kind);
    };
    std::vector<Argument> shape = gemm_shape();
    std::ranges::transform(shape, shape.begin(), number);
    GemmOperands of;
    of.batched(true).c.of_type(gemm_result_type);
    return cublas_extension("gemm", blas_types())
        .named(
            [=](const ProbeInput& in) {
                return stem(in, is_ex(in) ? "" : std::string{type_letter(gemm_result_type(in))}) +
                       (is_64_bit(in) ? "_64" : "");
            },
            [=](const ProbeInput& in) { return stem(in, "<t>") + "()"; })
        .arguments(in_turn(shape), alpha(scale_type), matrix(of.a), matrix(of.b), beta(scale_type),
                   matrix(of.c), is_grouped ? one_group : in_turn({}), number(batch_count()),
                   only_if(is_ex, compute_type),
                   is_grouped ? in_turn({}) : only_if(is_ex, kDefaultGemmAlgorithm))
        .with_aligned_pointers()
        .takes(5e-8, {"k"})
        .multiplies(product("alpha", "A", "B", "beta", "C"), gemm_sums_wider);
}

std::vector<Parameter> with_types(std::vector<std::string_view> types,
                                  std::vector<std::string_view> out_types) {
    return {
        as_role(ParameterRole::interface,
                choice_parameter(
                    "api", "cublas",
                    "cublas calls the routine for the type, and the Ex form where there is "
                    "none; gemmex always calls that. Each has a twin with 64-bit integers.",
                    {"cublas", "cublas64", "gemmex", "gemmex64"})),
        type_parameter("type", "f32", "Type of A and B.", std::move(types)),
        type_parameter("out_type", "auto", "Type of C: auto is the same.", std::move(out_types))};
}

} // namespace

std::vector<Probe> gemm_batches() {
    return {family("gemmBatched", "gemm on arrays of pointers.",
                   with_types({"f32", "f64", "c32", "c64", "f16", "bf16"}, {"auto", "f32"}),
                   {on_pointers(false)}),
            family("gemmGroupedBatched", "gemmBatched as one group of a grouped call.",
                   with_types({"f32", "f64", "f16", "bf16"}, {"auto"}),
                   {on_pointers(true).not_captured()}),
            by_3m("gemm3m", complex_types(), {}, false)
                .probe("gemm3m", "A complex gemm that uses three real multiplies."),
            by_3m("gemm3mBatched", {"c32"}, GemmOperands().batched(true), false)
                .arguments(batch_count())
                .with_aligned_pointers()
                .repeats_along("batchCount")
                .probe("gemm3mBatched", "gemm3m on arrays of pointers."),
            by_3m("gemm3mStridedBatched", {"c32"}, GemmOperands().batched(false), true)
                .arguments(batch_count())
                .repeats_along("batchCount")
                .probe("gemm3mStridedBatched", "gemm3m on a strided batch.")};
}

} // namespace culimit::routines
