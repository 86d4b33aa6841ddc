# culimit_fatbin(OUTPUT FILE...) compiles kernels/kernels.cu for every GPU family that nvcc knows,
# and sets newest_architecture.
function(culimit_fatbin output)
  # The host compiler only preprocesses here, so one newer than nvcc knows does no harm.
  set(options -std=c++17 -fatbin -allow-unsupported-compiler -Wno-deprecated-gpu-targets)
  execute_process(COMMAND ${CULIMIT_NVCC} --list-gpu-arch OUTPUT_VARIABLE listed
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listed}")
  list(SORT known COMPARE NATURAL)
  list(GET known 0 oldest)
  list(FILTER known INCLUDE REGEX "^${oldest}$|0$")
  list(GET known -1 newest)
  set(newest_architecture ${newest} PARENT_SCOPE)
  # No kernel uses an instruction from after sm_100, so the later families share its PTX.
  set(latest_ptx ${newest})
  if(newest GREATER 100)
    set(latest_ptx 100)
  endif()
  foreach(family ${known})
    if(family EQUAL 90)
      # Hopper's fastest instructions are in sm_90a alone.
      list(APPEND options -gencode arch=compute_90a,code=sm_90a)
    elseif(family GREATER latest_ptx)
      list(APPEND options -gencode arch=compute_${latest_ptx},code=sm_${family})
    else()
      list(APPEND options -gencode arch=compute_${family},code=sm_${family})
    endif()
  endforeach()
  # PTX, for the GPUs that no cubin here serves.
  foreach(family ${oldest} ${latest_ptx})
    list(APPEND options -gencode arch=compute_${family},code=compute_${family})
  endforeach()
  if(nvcc_version VERSION_GREATER_EQUAL 12.8)
    # Drivers before 12.4 cannot read the newer compression.
    list(APPEND options --compress-mode=none)
  endif()
  if(CULIMIT_WERROR)
    list(APPEND options -Werror all-warnings)
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${CULIMIT_NVCC} ${options} ${PROJECT_SOURCE_DIR}/kernels/kernels.cu -o ${output}
    DEPENDS ${ARGN}
    COMMENT "Compiling the kernels with nvcc ${nvcc_version}"
    VERBATIM)
endfunction()
