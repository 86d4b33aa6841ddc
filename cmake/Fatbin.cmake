# culimit_fatbin(OUTPUT FILE...) compiles kernels/kernels.cu for every GPU family that nvcc knows.
function(culimit_fatbin output)
  # The host compiler only preprocesses here, so one newer than nvcc knows does no harm.
  set(options -std=c++17 -fatbin -arch=all-major -allow-unsupported-compiler)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    # Drivers before 12.4 cannot read the newer compression.
    list(APPEND options --compress-mode=none)
  endif()
  if(CULIMIT_WERROR)
    list(APPEND options -Werror all-warnings)
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${options} ${PROJECT_SOURCE_DIR}/kernels/kernels.cu
            -o ${output}
    DEPENDS ${ARGN}
    COMMENT "Compiling the kernels with nvcc ${CUDAToolkit_VERSION}"
    VERBATIM)
endfunction()
