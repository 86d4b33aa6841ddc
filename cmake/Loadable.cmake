# culimit_make_loadable(PROGRAM LIBRARY...) links the program so that a Python interpreter can also
# load it, and so become a worker. The C library refuses to load an ordinary executable. This one is
# a shared object with an executable's start-up code and program interpreter, as libc.so.6 is.
function(culimit_make_loadable program)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} "-###" -x c++ /dev/null ERROR_VARIABLE link_command)
  if(NOT link_command MATCHES "-dynamic-linker\"? \"?([^\" ]+)")
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} does not name its dynamic linker.")
  endif()
  set(interpreter ${PROJECT_BINARY_DIR}/program_interpreter.cpp)
  file(CONFIGURE OUTPUT ${interpreter} CONTENT
    "extern \"C\" [[gnu::section(\".interp\")]] const char program_interpreter[] = \"${CMAKE_MATCH_1}\";\n")
  set_property(SOURCE ${interpreter} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${program} PRIVATE ${interpreter})

  set(exports ${PROJECT_BINARY_DIR}/exports.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: culimit_serve_in_python; culimit_embedded_text; local: *; };\n")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=Scrt1.o
                  OUTPUT_VARIABLE start_up OUTPUT_STRIP_TRAILING_WHITESPACE)
  target_link_options(${program} PRIVATE
    -shared ${start_up} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/init_array.ld -Wl,--entry=_start,--undefined=program_interpreter
    -Wl,--no-undefined,--version-script=${exports})
  foreach(target ${program} ${ARGN})
    # Each thread of a host kernel reads its thread-local index, which is otherwise a call.
    target_compile_options(${target} PRIVATE -fPIC -fvisibility=hidden -ftls-model=initial-exec)
  endforeach()
endfunction()
