cmake_minimum_required(VERSION 3.24)
project(culimit VERSION 0.2.0 LANGUAGES CXX)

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

include(cmake/Dependencies.cmake)

# The host's answers must not depend on its processor: on Arm, GCC fuses products and sums, and
# char is unsigned.
add_compile_options(-ffp-contract=off -fsigned-char)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${CULIMIT_WERROR}>:-Werror>)
# GCC 12 sees uninitialized members in moves of a std::variant, and overlaps in string joins.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>")
# From version 13 on, it sees dangling references in RapidJSON's iterators, and overruns in fmt's buffers.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options(-Wno-dangling-reference)
  set_source_files_properties(src/support/text.cpp src/support/log.cpp PROPERTIES COMPILE_OPTIONS
    "-Wno-array-bounds;-Wno-stringop-overflow")
endif()
# It collects garbage often by default, which takes a tenth of its time on a joined layer.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=2000000>")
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
  set(newest_architecture 0)
else()
  culimit_fatbin(${PROJECT_BINARY_DIR}/kernels.fatbin ${kernel_files})
endif()
culimit_embed(${PROJECT_BINARY_DIR}/embedded_files.cpp
              ${kernel_files} ${data_files} ${PROJECT_BINARY_DIR}/kernels.fatbin)

add_library(culimit_headers INTERFACE)
target_include_directories(culimit_headers INTERFACE src ${PROJECT_SOURCE_DIR})
target_include_directories(culimit_headers SYSTEM INTERFACE ${CUDA_HEADERS} ${header_folders})
target_compile_definitions(culimit_headers INTERFACE SPDLOG_FMT_EXTERNAL)
target_link_libraries(culimit_headers INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

# Apart from the rest, which then does not wait for nvcc.
add_library(culimit_embedded STATIC ${PROJECT_BINARY_DIR}/embedded_files.cpp)
target_link_libraries(culimit_embedded PRIVATE culimit_headers)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*/*.cpp)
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
add_library(culimit_core STATIC)
target_link_libraries(culimit_core PUBLIC culimit_headers
  ${FFI_LIBRARY} ${MINIZIP_LIBRARY} ${ZLIB_STATIC_LIBRARY} INTERFACE culimit_embedded)

# culimit_layers(TARGET LEVEL REGEX) takes the sources that match, to be optimized at that level.
macro(culimit_layers target level regex)
  set(own_sources ${core_sources})
  list(FILTER own_sources INCLUDE REGEX "${regex}")
  list(REMOVE_ITEM core_sources ${own_sources})
  add_library(${target} OBJECT ${own_sources})
  target_link_libraries(${target} PRIVATE culimit_headers)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  if(NOT CULIMIT_UNITY)
    target_precompile_headers(${target} PRIVATE cmake/precompiled.h)
  endif()
  list(APPEND layer_targets ${target})
endmacro()
# The build's time goes into optimizing, so each layer gets only as much as its speed needs.
culimit_layers(culimit_commands -Og "/src/cli/")
culimit_layers(culimit_wording -Og "/src/(output/|support/log)")
culimit_layers(culimit_computing -O2 "/src/(support/|model/|worker/host/host_kernels)")
culimit_layers(culimit_steering -O1 ".")
# The hook of dlsym in memory_requests.cpp works only as a tail call.
target_compile_options(culimit_steering PRIVATE -foptimize-sibling-calls)
target_link_libraries(culimit_core PRIVATE culimit_wording culimit_computing culimit_steering)
set_property(SOURCE src/support/version.cpp PROPERTY COMPILE_DEFINITIONS
  "CULIMIT_VERSION=\"${PROJECT_VERSION}\"" "CULIMIT_NVCC_VERSION=\"${nvcc_version}\""
  CULIMIT_NEWEST_ARCHITECTURE=${newest_architecture}
  "CULIMIT_HOST_COMPILER=\"${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}\"")
# Only these two call into fmt. Its definitions would slow the compiler and the linter in every file.
set_source_files_properties(src/support/text.cpp src/support/log.cpp PROPERTIES
  COMPILE_DEFINITIONS FMT_HEADER_ONLY=1 SKIP_PRECOMPILE_HEADERS ON)
# Kernels read one buffer through several types, as CUDA code does.
set_source_files_properties(src/worker/host/host_kernels.cpp PROPERTIES COMPILE_OPTIONS
  -fno-strict-aliasing)

# culimit_program(NAME OBJECTS) links those objects last, since the linker keeps the first copy of an
# inline function, and the first should be the most optimized.
function(culimit_program name objects)
  add_executable(${name} $<TARGET_OBJECTS:culimit_computing> $<TARGET_OBJECTS:culimit_steering>
                 $<TARGET_OBJECTS:culimit_wording> $<TARGET_OBJECTS:${objects}>)
  target_link_libraries(${name} PRIVATE culimit_core)
endfunction()

culimit_program(culimit culimit_commands)
# Parts of libstdc++ that are never called would ask for a newer C library.
target_link_options(culimit PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
if(NOT CULIMIT_FUZZ)
  culimit_make_loadable(culimit ${layer_targets} culimit_embedded)
endif()

add_executable(culimit-benchmark
  bench/main.cpp bench/kernel_speed.cpp bench/run_speed.cpp)
target_link_libraries(culimit-benchmark PRIVATE culimit_core)
target_link_options(culimit-benchmark PRIVATE -static-libstdc++ -static-libgcc)

culimit_join_sources(${layer_targets} culimit-benchmark)

include(cmake/Package.cmake)

if(CULIMIT_FUZZ OR CULIMIT_TESTS)
  add_subdirectory(tests/fuzz)
endif()
if(CULIMIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
