#include "probes/description/cufft.h"

namespace culimit::routines {
namespace {

bool is_double(const ProbeInput& input) {
    return complex_type(input) == ElementType::c64;
}

} // namespace

Routine cufft_complex() {
    return Routine{.libraries = {"cufft"},
                   .symbol =
                       [](const ProbeInput& input) {
                           return is_double(input) ? "cufftExecZ2Z" : "cufftExecC2C";
                       },
                   .manual_section = fixed_text("cufftExecC2C() and cufftExecZ2Z()"),
                   .set_up_seconds = 1.5e-2}
        .parameters({type_parameter("type", "f32", "Type of the real and imaginary parts.",
                                    {"f32", "f64"})});
}

ElementType complex_type(const ProbeInput& input) {
    return complex_of(input.choice<ElementType>("type"));
}

Argument fft_plan(const Operand& in, const Operand& out) {
    return {[=](CallBuilder& call) {
        const SlotValue plan = call.slot("plan", "cufftHandle", 4);
        call.set_up("cufftCreate", {SlotAddress{plan}});
        call.clean_up("cufftDestroy", {plan});
        // The workspace is culimit's, so that it counts against the safety limits.
        call.set_up("cufftSetAutoAllocation", {plan, int32_value(0)});
        const i64 n = in.rows.in(call.input);
        const SlotAddress lengths{
            call.plan.add(Slot{"length", "long long", 8, Whole{n, ElementType::int64}})};
        const PlacedOperand& from = call.operand(in.name);
        const PlacedOperand& to = call.operand(out.name);
        // Without an embedding, cuFFT ignores the strides.
        const CallArgument embedding =
            from.batch_stride() == n && to.batch_stride() == n ? CallArgument(nullptr) : lengths;
        const SlotValue bytes = call.slot("workspace_bytes", "size_t", 8);
        call.set_up(
            "cufftMakePlanMany64",
            {plan, int32_value(1), lengths, embedding, int64_value(call.input.number(in.stride)),
             int64_value(from.batch_stride()), embedding,
             int64_value(call.input.number(out.stride)), int64_value(to.batch_stride()),
             is_double(call.input) ? Constant{"CUFFT_Z2Z", 0x69} : Constant{"CUFFT_C2C", 0x29},
             int64_value(in.batch.in(call.input)), SlotAddress{bytes}});
        call.set_up("cufftSetWorkArea", {plan, call.allocate_workspace(bytes)});
        call.set_stream("cufftSetStream", plan);
        call.pass(plan);
    }};
}

} // namespace culimit::routines
