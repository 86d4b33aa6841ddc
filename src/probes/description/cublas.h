// How cuBLAS names its routines, and the kinds of argument that only it has.
#pragma once

#include "probes/description/compared.h"
#include "probes/description/exact.h"

namespace culimit::routines {

// cublas<t>NAME, which gets the parameters "api" and "type". A name such as "I<t>amax" says where
// the type's letter stands. <r> stands for the S of Snrm2 and the Sc of Scnrm2, and <m> for the Cs
// of Csrot.
Routine cublas(std::string_view name, std::vector<std::string_view> types);
// One whose name has no _v2.
Routine cublas_extension(std::string_view name, std::vector<std::string_view> types);
// One that also has no interface with 64-bit integers, and so no "api".
Routine cublas_32_bit(std::string_view name);

// Whether "api" is an interface with 64-bit integers.
bool is_64_bit(const ProbeInput& input);

// Whether parts of a split sum may be rounded to the result's type, as they may by default.
bool allows_reduced_precision(const ProbeInput& input);
// With a beta of 0, the manual says that the output need not be a valid input.
bool ignores_output(const ProbeInput& input);

// The S of cublasSgemm.
char type_letter(ElementType type);

// A flag, passed as a cublasOperation_t. It adds the parameter "conjugate" too.
Argument operation(std::string_view flag_name, std::string_view help);
// A flag for a routine that takes only one of CUBLAS_OP_T and CUBLAS_OP_C.
Argument transposition(std::string_view flag_name, std::string_view help, bool conjugates);
// "uplo", "diag" and "side". cuSOLVER takes these too.
Argument fill_mode();
Argument diagonal_type();
Argument side_mode(std::string_view name = "side");
// The diagonals of a band on one side of the main one. There must be fewer than that size.
Argument diagonal_count(const char* name, std::string_view help, const char* within);
// "n".
Argument order_of_a();
Argument batch_count(std::string_view name = "batchCount");
// "AP", the triangle "uplo" of a matrix of order "n".
Operand packed_triangle(Access access);
// The order of a matrix that stands on that side of an m x n one, and the other of the two sizes.
Quantity order_on_side();
Quantity size_off_side();
// A triangle with a unit diagonal and nothing else changes nothing.
Condition has_effect(Quantity order);
inline constexpr std::string_view kNoEffect =
    "a unit diagonal alone would leave the output as it was";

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

// No argument. The routine then reads its scalars on the device.
Argument device_pointer_mode();
// A number that the routine returns. It stays on the device, where it is poisoned, guarded and
// checked like any other output. It also serves for scalars that the routine reads there.
Argument result_on_device(const Operand& result);
// LAPACK's `info`, on the host, of a batched solver. Below 0 it refuses an argument.
Argument info_on_host();

} // namespace culimit::routines
