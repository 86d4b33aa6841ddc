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
                   .manual_section = fixed_text("cufftExecC2C() and cufftExecZ2Z()")}
        .parameters({type_parameter("type", "f32", "Type of the real and imaginary parts.",
                                    {"f32", "f64"})});
}

ElementType complex_type(const ProbeInput& input) {
    return complex_of(input.choice<ElementType>("type"));
}

Argument fft_plan(Quantity length, Quantity batch) {
    return {[=](CallBuilder& call) {
        const SlotValue plan = call.slot("plan", "cufftHandle", 4);
        call.set_up("cufftCreate", {SlotAddress{plan}});
        call.clean_up("cufftDestroy", {plan});
        // The workspace is culimit's, so that it counts against the safety limits.
        call.set_up("cufftSetAutoAllocation", {plan, int32_value(0)});
        const SizedInteger n = int64_value(length.in(call.input));
        const SlotValue lengths =
            call.plan.add(Slot{"length", "long long", 8, Whole{n.value, ElementType::int64}});
        const SlotValue bytes = call.slot("workspace_bytes", "size_t", 8);
        call.set_up("cufftMakePlanMany64", {plan, int32_value(1), SlotAddress{lengths}, nullptr,
                                            int64_value(1), n, nullptr, int64_value(1), n,
                                            is_double(call.input) ? Constant{"CUFFT_Z2Z", 0x69}
                                                                  : Constant{"CUFFT_C2C", 0x29},
                                            int64_value(batch.in(call.input)), SlotAddress{bytes}});
        call.set_up("cufftSetWorkArea", {plan, call.allocate_workspace(bytes)});
        call.pass(plan);
    }};
}

} // namespace culimit::routines
