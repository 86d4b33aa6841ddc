find_package(GTest REQUIRED)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)
include(GoogleTest)

# A stand-in for libcuda.so.1 that runs the host device's kernels and misbehaves on request.
add_library(fake_driver SHARED fake_driver/fake_device.cpp fake_driver/fake_launch.cpp
  fake_driver/fake_memory.cpp ${PROJECT_SOURCE_DIR}/src/device/host/host_kernels.cpp)
target_link_libraries(fake_driver PRIVATE culimit_headers)
target_compile_options(fake_driver PRIVATE -fno-strict-aliasing)
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 VERSION 999.1.2
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-driver)

file(GLOB test_sources CONFIGURE_DEPENDS unit/*.cpp cli/*.cpp)
add_executable(culimit-tests ${test_sources})
target_include_directories(culimit-tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(culimit-tests PRIVATE VALIJSON_USE_EXCEPTIONS=1)
target_link_libraries(culimit-tests PRIVATE culimit_core GTest::gtest_main)
# Tests build several times faster unoptimized.
target_compile_options(culimit-tests PRIVATE -O0)
add_dependencies(culimit-tests culimit fake_driver)
gtest_discover_tests(culimit-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_TIMEOUT 60
  TEST_FILTER -Large*:Gpu* PROPERTIES TIMEOUT 900)
# These take much of the machine's memory, or of the GPU's.
gtest_discover_tests(culimit-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_TIMEOUT 60
  TEST_FILTER Large*:Gpu* PROPERTIES TIMEOUT 1800 RUN_SERIAL ON)
