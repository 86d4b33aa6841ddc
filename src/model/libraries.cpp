#include "model/libraries.h"

namespace culimit {

const std::vector<LibraryFacts>& all_libraries() {
    static const std::vector<LibraryFacts> all{
        {.name = "nvrtc", .has_cudas_version = true},
        {.name = "cublas",
         .companions = {"cublasLt"},
         .has_cudas_version = true,
         .header = "cublas_v2.h",
         .manual = "cublas",
         .status_namer = "cublasGetStatusName",
         .runs_cublas_kernels = true,
         .keeps_to_its_stream = true},
        {.name = "cublasLt",
         .has_cudas_version = true,
         .header = "cublasLt.h",
         .manual = "cublas",
         .status_namer = "cublasLtGetStatusName",
         .runs_cublas_kernels = true,
         .keeps_to_its_stream = true},
        {.name = "cusparse",
         .companions = {"nvJitLink"},
         .needs_companions_from = 12,
         .header = "cusparse.h",
         .manual = "cusparse",
         .status_namer = "cusparseGetErrorName",
         .keeps_to_its_stream = true},
        {.name = "cusolver",
         .companions = {"cublas", "cusparse"},
         .header = "cusolverDn.h",
         .manual = "cusolver",
         .status_prefix = "CUSOLVER_STATUS_",
         .statuses = {"SUCCESS", "NOT_INITIALIZED", "ALLOC_FAILED", "INVALID_VALUE",
                      "ARCH_MISMATCH", "MAPPING_ERROR", "EXECUTION_FAILED", "INTERNAL_ERROR",
                      "MATRIX_TYPE_NOT_SUPPORTED", "NOT_SUPPORTED"},
         .runs_cublas_kernels = true},
        {.name = "cufft",
         .companions = {"nvJitLink"},
         .needs_companions_from = std::numeric_limits<int>::max(),
         .header = "cufftXt.h",
         .manual = "cufft",
         .status_prefix = "CUFFT_",
         .statuses = {"SUCCESS",
                      "INVALID_PLAN",
                      "ALLOC_FAILED",
                      "INVALID_TYPE",
                      "INVALID_VALUE",
                      "INTERNAL_ERROR",
                      "EXEC_FAILED",
                      "SETUP_FAILED",
                      "INVALID_SIZE",
                      "UNALIGNED_DATA",
                      "INCOMPLETE_PARAMETER_LIST",
                      "INVALID_DEVICE",
                      "PARSE_ERROR",
                      "NO_WORKSPACE",
                      "NOT_IMPLEMENTED",
                      "LICENSE_ERROR",
                      "NOT_SUPPORTED",
                      "MISSING_DEPENDENCY",
                      "NVRTC_FAILURE",
                      "NVJITLINK_FAILURE"}},
        {.name = "nvJitLink", .has_cudas_version = true}};
    return all;
}

const LibraryFacts& library_facts(std::string_view name) {
    static const LibraryFacts none;
    const auto found = std::ranges::find(all_libraries(), name, &LibraryFacts::name);
    return found != all_libraries().end() ? *found : none;
}

} // namespace culimit
