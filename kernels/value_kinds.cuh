// Every kind of Values that a Content can have. Each gets the kernels fill_KIND and verify_KIND. A
// reproducer includes the file that defines a kind, so that should need little else.
#pragma once

#include "agreement.cuh"
#include "balanced.cuh"
#include "chirp_content.cuh"
#include "fused_content.cuh"
#include "product.cuh"
#include "sparse_balanced.cuh"
#include "sparse_forms.cuh"
#include "sparse_product.cuh"
#include "sparse_solve.cuh"
#include "vectors.cuh"

// clang-format off
#define CULIMIT_COMMON_KINDS(X) X(Factor) X(Product) X(Balanced) X(Ramp) X(Peak) X(Seeded) X(Agreement)
// NVRTC compiles these only for a run that tests that library.
#define CULIMIT_CUBLASLT_KINDS(X) X(Fused)
#define CULIMIT_CUSPARSE_KINDS(X) X(SparseColumns) X(SparseProduct) X(SparseBalanced) X(SparseSystem) X(SparseForms)
#define CULIMIT_CUFFT_KINDS(X) X(Chirp)
#define CULIMIT_VALUE_KINDS(X) CULIMIT_COMMON_KINDS(X) CULIMIT_CUBLASLT_KINDS(X) CULIMIT_CUSPARSE_KINDS(X) CULIMIT_CUFFT_KINDS(X)
// clang-format on
