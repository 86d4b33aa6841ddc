# culimit_join_sources(TARGET...) compiles the files of each layer as one, under CULIMIT_UNITY.
function(culimit_join_sources)
  if(NOT CULIMIT_UNITY)
    return()
  endif()
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  foreach(target IN LISTS ARGN)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source)
      # clang-tidy checks using-declarations, namespace aliases and #if only in a main file.
      file(STRINGS ${source} needs_own_unit REGEX "^ *(using [^ ]+;|namespace [^ ]+ =|# *if)")
      if(NOT needs_own_unit)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        # The first two names, such as src/worker.
        string(REGEX MATCH "^[^/]*/?[^/]*" layer "${folder}")
        string(MAKE_C_IDENTIFIER "${layer}" name)
        # Clang's analyzer follows paths in included files only under a name with this word.
        set_property(SOURCE ${source} PROPERTY UNITY_GROUP UnifiedSource_${name})
      endif()
    endforeach()
  endforeach()
endfunction()
