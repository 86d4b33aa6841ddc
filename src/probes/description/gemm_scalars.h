// The alpha and beta of gemm, which are any numbers, on the host or on the device.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// In the order of cublasLtPointerMode_t.
enum class PointerMode { host, device, device_vector, alpha_vector_beta_zero, alpha_vector };

constexpr auto names_of(PointerMode /*tag*/) {
    return std::to_array<std::string_view>(
        {"host", "device", "device_vector", "alpha_vector_beta_zero", "alpha_vector"});
}

inline PointerMode pointer_mode_of(const ProbeInput& input) {
    return input.choice<PointerMode>("pointer_mode");
}

// Whether that scalar has an element for each row of the result.
bool is_vector(std::string_view scalar, const ProbeInput& input);

// `name` is "alpha" or "beta". It adds that parameter and "pointer_mode", and on the device it is
// an operand of that name.
Argument gemm_scalar(std::string_view name, const TypeRule& type);

// As that type holds it. Throws ValueError.
double rounded_scalar(std::string_view name, ElementType type, const ProbeInput& input);

} // namespace culimit::routines
