// How cuBLAS names its routines, and the kinds of argument that only it has.
#pragma once

#include "probes/description/exact.h"

namespace culimit::routines {

// cublas<t>NAME, which gets the parameters "api" and "type". A name such as "I<t>amax" says where
// the type's letter stands.
Routine cublas(std::string_view name, std::vector<std::string_view> types);

// Whether "api" is an interface with 64-bit integers.
bool is_64_bit(const ProbeInput& input);

// The S of cublasSgemm.
char type_letter(ElementType type);

// A flag, passed as a cublasOperation_t. It adds the parameter "conjugate" too.
Argument operation(std::string_view flag, std::string_view help);
Constant operation_of(bool transposed, bool conjugated = false);

// The type in which a product is summed, which is also that of alpha and beta.
ElementType sum_type_of(ElementType result);
// `precision` is auto, pedantic or tf32.
Constant compute_type_of(ElementType sum_type, std::string_view precision = "auto");
inline constexpr Constant kDefaultGemmAlgorithm{"CUBLAS_GEMM_DEFAULT", -1};

// "workspace", in bytes.
Parameter workspace_parameter();
// No argument. With the flag "own_workspace", which it adds, the handle is given a workspace.
Argument handle_workspace();

// A number that the routine returns. It stays on the device, where it is poisoned, guarded and
// checked like any other output.
Argument result_on_device(const Operand& result);

} // namespace culimit::routines
