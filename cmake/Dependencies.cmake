# Finds what the build needs, and names all that is missing in one message.
set(missing_packages "")
macro(culimit_note_missing found package)
  if(NOT ${found})
    list(APPEND missing_packages ${package})
  endif()
endmacro()

# Only their headers are used, so those of this machine serve a build for another one too.
set(header_folders "")
foreach(pair CLI/CLI.hpp=libcli11-dev nlohmann/json.hpp=nlohmann-json3-dev rapidjson/document.h=rapidjson-dev
             spdlog/spdlog.h=libspdlog-dev fmt/core.h=libfmt-dev ffi.h=libffi-dev minizip/zip.h=libminizip-dev
             zlib.h=zlib1g-dev)
  string(REPLACE "=" ";" pair ${pair})
  list(GET pair 0 header)
  list(GET pair 1 package)
  string(MAKE_C_IDENTIFIER "FOLDER_OF_${header}" folder)
  find_path(${folder} ${header})
  culimit_note_missing(${folder} ${package})
  list(APPEND header_folders ${${folder}})
endforeach()

# Statically, so that the binary needs only the C library.
find_library(FFI_LIBRARY libffi.a)
culimit_note_missing(FFI_LIBRARY libffi-dev)
find_library(MINIZIP_LIBRARY libminizip.a)
culimit_note_missing(MINIZIP_LIBRARY libminizip-dev)
find_library(ZLIB_STATIC_LIBRARY libz.a)
culimit_note_missing(ZLIB_STATIC_LIBRARY zlib1g-dev)

if(missing_packages)
  list(REMOVE_DUPLICATES missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Some packages that the build needs are missing. On Debian or Ubuntu, run:\n"
                      "  sudo apt-get install ${missing_packages}\n")
endif()
find_package(Threads REQUIRED)

# An installed toolkit comes before the wheels of one that pip fetches for its own build.
find_program(CULIMIT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda
             PATH_SUFFIXES bin NO_CMAKE_PATH)
find_program(CULIMIT_NVCC nvcc PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES nvidia/cu13/bin NO_DEFAULT_PATH)
if(NOT CULIMIT_NVCC)
  message(FATAL_ERROR "The build needs nvcc of CUDA 12.0 or later. Set CUDA_HOME to a toolkit, or "
                      "build with scripts/run, which fetches one.")
endif()
execute_process(COMMAND ${CULIMIT_NVCC} --version OUTPUT_VARIABLE nvcc_says COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH ", V([0-9.]+)" nvcc_says "${nvcc_says}")
set(nvcc_version ${CMAKE_MATCH_1})
if(nvcc_version VERSION_LESS 12.0)
  message(FATAL_ERROR "${CULIMIT_NVCC} is of CUDA ${nvcc_version}. Set CUDA_HOME to a toolkit of 12.0 or later.")
endif()
execute_process(COMMAND ${CULIMIT_NVCC} --dryrun -E any.cu ERROR_VARIABLE nvcc_says)
string(REGEX MATCH "INCLUDES=\"-I([^\"]+)\"" nvcc_says "${nvcc_says}")
find_path(CUDA_HEADERS nvrtc.h HINTS ${CMAKE_MATCH_1})
if(NOT CUDA_HEADERS)
  message(FATAL_ERROR "The toolkit of ${CULIMIT_NVCC} lacks nvrtc.h. Install its package cuda-nvrtc-dev.")
endif()
