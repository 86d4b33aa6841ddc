#include "probes/description/gemm_scalars.h"

#include <cmath>

namespace culimit::routines {

bool is_vector(std::string_view scalar, const ProbeInput& input) {
    const PointerMode mode = pointer_mode_of(input);
    return scalar == "alpha" ? mode >= PointerMode::device_vector
                             : mode == PointerMode::device_vector;
}

double rounded_scalar(std::string_view name, ElementType type, const ProbeInput& input) {
    const double value = input.real(name);
    const ElementType part = part_of(type);
    const double held = is_floating(part) ? value_of(part, nearest_real(part, value)) : value;
    const bool fits =
        is_floating(part)
            ? std::isfinite(held) && (held == 0) == (value == 0)
            : input.is_whole(name) &&
                  std::abs(value) <= static_cast<double>(traits_of(part).largest_whole);
    if (!fits) {
        throw ValueError(
            formatted("'{}' is {}, which its type {} does not hold", name, value, name_of(type)));
    }
    return held;
}

Argument gemm_scalar(std::string_view name, const TypeRule& type) {
    const bool is_alpha = name == "alpha";
    const Condition is_on_device = [=](const ProbeInput& in) {
        return is_vector(name, in) || pointer_mode_of(in) == PointerMode::device;
    };
    const auto one_in = [](PointerMode mode, const Quantity& otherwise) {
        return if_so({"pointer_mode", name_of(mode)}, 1, otherwise);
    };
    const Operand on_device =
        input(name).vector(one_in(PointerMode::device, "m")).of_type(type).present_if(is_on_device);
    const Argument::Pass on_host = [=](CallBuilder& call) {
        const ElementType own = type(call.input);
        const double value = rounded_scalar(name, own, call.input);
        call.pass(SlotAddress{call.input.is_whole(name) && value == call.input.real(name)
                                  ? call.slot(std::string(name), own, call.input.number(name))
                                  : call.slot(std::string(name), Real{value, own})});
    };
    Parameter value =
        as_role(ParameterRole::scale,
                number_parameter(name, is_alpha ? "1" : "0",
                                 is_alpha ? "It multiplies the product."
                                          : "It multiplies C. With 0, the output starts as NaN.",
                                 -kLargestSize));
    value.allows_fractions = true;
    Argument scalar = either(is_on_device, address_of(on_device), on_host);
    scalar.parameters = {
        std::move(value),
        as_role(ParameterRole::option,
                choice_parameter(
                    "pointer_mode", "host",
                    "Where alpha and beta lie. The vectors, which need cuBLASLt, are on the "
                    "device and have an element for each row of the result.",
                    all_names<PointerMode>()))};
    return scalar;
}

} // namespace culimit::routines
