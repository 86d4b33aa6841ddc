// The types in which cuBLAS and cuBLASLt multiply matrices, and what their manual asks of each.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// "type", "out_type", "b_type", "c_type", "compute_type" and "reduced_precision".
std::vector<Parameter> gemm_type_parameters();

// These two throw ValueError for types that do not go together.
ElementType gemm_result_type(const ProbeInput& in);
ElementType gemm_sum_type(const ProbeInput& in);
// Of alpha and beta: that of the sum, or f32 for a result in i8.
ElementType gemm_scale_type(const ProbeInput& in);
bool has_i8_result(const ProbeInput& in);
// These two differ from those of A and of the result only with FP8.
ElementType gemm_right_type(const ProbeInput& in);
ElementType gemm_addend_type(const ProbeInput& in);

bool has_fp8_factors(const ProbeInput& in);
bool has_fp8_result(const ProbeInput& in);
// Whether a result of 16 bits is summed in all of f32, which the tensor cores of FP8 do not do.
bool gemm_sums_wider(const ProbeInput& in);

// Whether an Ex form is asked for, or no routine is named for the types.
bool gemm_calls_ex(const ProbeInput& in);

// Products of i8 and FP8 are documented only for some layouts and alignments.
bool gemm_is_documented(const ProbeInput& in);

} // namespace culimit::routines
