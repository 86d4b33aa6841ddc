find_package(GTest REQUIRED)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)
include(GoogleTest)
# clang-tidy looks for it above each joined unit.
configure_file(.clang-tidy .clang-tidy COPYONLY)
foreach(header cublas_v2.h cusparse.h cusolverDn.h cufftXt.h)
  find_file(HEADER_${header} ${header} PATHS ${CUDA_HEADERS} NO_DEFAULT_PATH)
  if(NOT HEADER_${header})
    message(FATAL_ERROR "The tests need ${header}, which the CUDA toolkit lacks. Install its math libraries.")
  endif()
endforeach()

# The description of a machine, which both stand-ins for the driver read.
add_library(fake_machine STATIC fake_driver/machine.cpp)
target_link_libraries(fake_machine PRIVATE culimit_headers)
target_compile_definitions(fake_machine PRIVATE "PLAIN_MACHINE=\"${CMAKE_CURRENT_SOURCE_DIR}/machines/plain.json\"")
set_target_properties(fake_machine PROPERTIES POSITION_INDEPENDENT_CODE ON)

# A stand-in for libcuda.so.1 that runs the host device's kernels and misbehaves on request.
add_library(fake_driver SHARED fake_driver/fake_capture.cpp fake_driver/fake_device.cpp fake_driver/fake_launch.cpp
  fake_driver/fake_kernels.cpp fake_driver/fake_memory.cpp fake_driver/fake_transfer.cpp
  ${PROJECT_SOURCE_DIR}/src/worker/host/host_kernels.cpp)
target_link_libraries(fake_driver PRIVATE culimit_headers fake_machine)
# Each thread of a kernel reads its thread-local index, which is otherwise a call.
target_compile_options(fake_driver PRIVATE -fno-strict-aliasing -ftls-model=initial-exec)
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 VERSION 999.1.2
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-driver)

add_library(fake_nvml SHARED fake_driver/fake_nvml.cpp fake_driver/fake_nvml_condition.cpp)
target_link_libraries(fake_nvml PRIVATE fake_machine)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-driver)

add_library(fake_nccl SHARED fake_driver/fake_nccl.cpp)
target_link_libraries(fake_nccl PRIVATE culimit_headers fake_machine)
target_compile_options(fake_nccl PRIVATE -O1)
set_target_properties(fake_nccl PROPERTIES OUTPUT_NAME nccl SOVERSION 2
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-driver)

# Stand-ins for cuBLAS and its kin: one library, under each of their names.
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)
file(GLOB fake_toolkit_sources CONFIGURE_DEPENDS fake_toolkit/*.cpp)
add_library(fake_toolkit MODULE ${fake_toolkit_sources})
target_include_directories(fake_toolkit SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
target_link_libraries(fake_toolkit PRIVATE culimit_headers ${OPENBLAS_LIBRARY})
target_compile_options(fake_toolkit PRIVATE -O1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/fake-toolkit/lib)
foreach(name cublas.so.12 cublasLt.so.12 cusparse.so.12 cusolver.so.11 cufft.so.11 nvJitLink.so.12)
  cmake_path(GET name STEM stem)
  add_custom_command(TARGET fake_toolkit POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:fake_toolkit> lib${name}
    COMMAND ${CMAKE_COMMAND} -E create_symlink lib${name} lib${stem}.so
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/fake-toolkit/lib)
endforeach()

# A stand-in for nvcc and the CUDA runtime, which build reproducers for the CPU.
add_library(fake_runtime STATIC fake_nvcc/runtime.cpp)
target_link_libraries(fake_runtime PRIVATE culimit_headers)
set_target_properties(fake_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
configure_file(fake_nvcc/nvcc.in nvcc.in @ONLY)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/fake-toolkit/bin/nvcc
  INPUT ${CMAKE_CURRENT_BINARY_DIR}/nvcc.in USE_SOURCE_PERMISSIONS)

# A stand-in for NVRTC, whose cubins the fake driver can run.
add_library(fake_nvrtc SHARED fake_nvrtc/nvrtc.cpp)
target_link_libraries(fake_nvrtc PRIVATE culimit_headers)
set(host_options -std=c++20 -O2 -w -fPIC -fvisibility=hidden -fno-strict-aliasing -ffp-contract=off
  -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR})
# Its prelude would take most of each build, so it is precompiled.
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/precompiled/prelude.h)
file(CONFIGURE OUTPUT ${prelude} CONTENT "#include \"tests/fake_nvrtc/prelude.h\"\n")
add_custom_command(OUTPUT ${prelude}.gch DEPFILE ${prelude}.d VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} ${host_options} -MD -MF ${prelude}.d -x c++-header ${prelude} -o ${prelude}.gch)
target_sources(fake_nvrtc PRIVATE ${prelude}.gch)
list(JOIN host_options "' '" quoted_options)
target_compile_definitions(fake_nvrtc PRIVATE
  "HOST_COMPILE_COMMAND=\"'${CMAKE_CXX_COMPILER}' '${quoted_options}' -shared -include '${prelude}'\""
  "PROGRAMS_COMPILE_COMMAND=\"'${CMAKE_CXX_COMPILER}' -std=c++20 -w -shared -fPIC -fno-gnu-unique -pipe -ffp-contract=off -frounding-math -fsanitize=undefined,float-cast-overflow -fno-sanitize=null,pointer-overflow -fsanitize-undefined-trap-on-error -include '${CMAKE_CURRENT_SOURCE_DIR}/fake_nvrtc/intrinsics.inc'\"")
set_target_properties(fake_nvrtc PROPERTIES OUTPUT_NAME nvrtc NO_SONAME ON SUFFIX .so.12
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-nvrtc/lib)

# Users' libraries, with the types of their parameters for `init`.
foreach(library rows sizes)
  add_library(${library} MODULE user_code/${library}.cpp)
  target_compile_options(${library} PRIVATE -g)
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

file(GLOB test_sources CONFIGURE_DEPENDS unit/*.cpp cli/*.cpp routines/*.cpp)
add_library(test_objects OBJECT ${test_sources})
target_include_directories(test_objects SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(test_objects PRIVATE VALIJSON_USE_EXCEPTIONS=1)
target_link_libraries(test_objects PRIVATE culimit_headers GTest::gtest)
# Tests build several times faster unoptimized.
target_compile_options(test_objects PRIVATE -O0)
culimit_program(culimit-tests test_objects)
target_link_libraries(culimit-tests PRIVATE GTest::gtest)
add_dependencies(culimit-tests culimit fake_driver fake_nvml fake_nccl fake_toolkit fake_nvrtc
  fake_runtime rows sizes)
culimit_join_sources(test_objects fake_driver fake_toolkit)
gtest_discover_tests(culimit-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_TIMEOUT 60
  NO_PRETTY_VALUES TEST_FILTER -Large*:Gpu* PROPERTIES TIMEOUT 900)
# These take much of the machine's memory, or of the GPU's.
gtest_discover_tests(culimit-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_TIMEOUT 60
  TEST_FILTER Large*:Gpu* PROPERTIES TIMEOUT 1800 RUN_SERIAL ON)
