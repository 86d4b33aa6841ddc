# Asked for 3.25, Debian 12's FindCUDAToolkit fails on a toolkit that has no nvToolsExt.
cmake_minimum_required(VERSION 3.24)
project(culimit VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Nothing is faster at -O3, and it builds more slowly.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(CULIMIT_TESTS "Build the tests" OFF)
option(CULIMIT_FUZZ "Build everything under ASan and UBSan, and the fuzzers; needs Clang" OFF)
option(CULIMIT_UNITY "Compile the files of each layer as one" ON)
option(CULIMIT_FUZZ_BRIEFLY "Leave the dearest checks of pointers out of the fuzzers" OFF)
option(CULIMIT_WERROR "Treat compiler warnings as errors" OFF)

find_package(CUDAToolkit 12.0 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
# Statically, so that the binary needs only the C library.
find_library(FFI_LIBRARY libffi.a REQUIRED)
find_library(MINIZIP_LIBRARY libminizip.a REQUIRED)
find_library(ZLIB_STATIC_LIBRARY libz.a REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${CULIMIT_WERROR}>:-Werror>)
# GCC 12 sees uninitialized members in moves of a std::variant, and overlaps in string joins.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>")
# Joined files are included, and GCC takes an included file for a header.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wunused-const-variable=2;-Wno-subobject-linkage>")

if(CULIMIT_FUZZ)
  # ASan's checks compile faster as calls.
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                      -fsanitize-address-outline-instrumentation
                      -D_GLIBCXX_ASSERTIONS -gline-tables-only -ffunction-sections)
  if(CULIMIT_FUZZ_BRIEFLY)
    # These take a third of the build, and ASan sees most of what they would.
    add_compile_options(-fno-sanitize=null,alignment,vptr,pointer-overflow,nonnull-attribute,function
                        -fno-sanitize-address-use-after-scope)
  endif()
  add_link_options(-fsanitize=address,undefined -Wl,--gc-sections)
endif()

include(cmake/Fatbin.cmake)
include(cmake/Embed.cmake)
include(cmake/Loadable.cmake)
include(cmake/Unity.cmake)

file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*)
file(GLOB data_files CONFIGURE_DEPENDS scenarios/*.json scenarios/*/* known/*.json reproducer/* web/*
  python/*.py operators/*.py)
if(CULIMIT_FUZZ)
  # The fuzzers start no device.
  file(CONFIGURE OUTPUT kernels.fatbin CONTENT "")
else()
  culimit_fatbin(${PROJECT_BINARY_DIR}/kernels.fatbin ${kernel_files})
endif()
culimit_embed(${PROJECT_BINARY_DIR}/embedded_files.cpp
              ${kernel_files} ${data_files} ${PROJECT_BINARY_DIR}/kernels.fatbin)

# Only headers are taken from these packages: spdlog's own targets would link libfmt.so.
add_library(culimit_headers INTERFACE)
target_include_directories(culimit_headers INTERFACE src ${PROJECT_SOURCE_DIR})
target_include_directories(culimit_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} ${RAPIDJSON_INCLUDE_DIR}
  $<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(culimit_headers INTERFACE SPDLOG_FMT_EXTERNAL)
target_link_libraries(culimit_headers INTERFACE
  CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})

# Apart from the rest, which then does not wait for nvcc.
add_library(culimit_embedded STATIC ${PROJECT_BINARY_DIR}/embedded_files.cpp)
target_link_libraries(culimit_embedded PRIVATE culimit_headers)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/cli/[^/]*$")
if(CULIMIT_FUZZ)
  # The fuzzers run no case, so they need little of two layers that are slow to compile.
  set(unfuzzed ${core_sources})
  list(FILTER unfuzzed INCLUDE REGEX "/src/(runner|worker)/")
  list(FILTER unfuzzed EXCLUDE REGEX
    "/src/runner/(record/|sanitizer/|skip_rules)|/src/worker/(host/|toolkit/|net_allocator)")
  list(REMOVE_ITEM core_sources ${unfuzzed})
  # No input reaches the kernels, and the other is all spdlog.
  set_source_files_properties(src/worker/host/host_kernels.cpp src/support/log.cpp PROPERTIES
    COMPILE_FLAGS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)
endif()
add_library(culimit_core STATIC ${core_sources})
target_link_libraries(culimit_core PUBLIC culimit_headers
  ${FFI_LIBRARY} ${MINIZIP_LIBRARY} ${ZLIB_STATIC_LIBRARY} INTERFACE culimit_embedded)
target_precompile_headers(culimit_core PRIVATE cmake/precompiled.h)
set_property(SOURCE src/support/version.cpp PROPERTY COMPILE_DEFINITIONS
  "CULIMIT_VERSION=\"${PROJECT_VERSION}\"" "CULIMIT_NVCC_VERSION=\"${CUDAToolkit_VERSION}\""
  "CULIMIT_HOST_COMPILER=\"${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}\"")
# Only these two call into fmt. Its definitions would slow the compiler and the linter in every file.
set_source_files_properties(src/support/text.cpp src/support/log.cpp PROPERTIES
  COMPILE_DEFINITIONS FMT_HEADER_ONLY=1 SKIP_PRECOMPILE_HEADERS ON)
# Kernels read one buffer through several types, as CUDA code does.
set_source_files_properties(src/worker/host/host_kernels.cpp PROPERTIES COMPILE_OPTIONS
  -fno-strict-aliasing)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(culimit ${cli_sources})
target_link_libraries(culimit PRIVATE culimit_core)
# Parts of libstdc++ that are never called would ask for a newer C library.
target_link_options(culimit PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
if(NOT CULIMIT_FUZZ)
  culimit_make_loadable(culimit culimit_core culimit_embedded)
endif()

add_executable(culimit-benchmark
  bench/main.cpp bench/kernel_speed.cpp bench/run_speed.cpp)
target_link_libraries(culimit-benchmark PRIVATE culimit_core)
target_link_options(culimit-benchmark PRIVATE -static-libstdc++ -static-libgcc)

culimit_join_sources(culimit_core culimit culimit-benchmark)

include(cmake/Package.cmake)

if(CULIMIT_FUZZ OR CULIMIT_TESTS)
  add_subdirectory(tests/fuzz)
endif()
if(CULIMIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
