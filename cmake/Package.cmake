# What `cmake --install`, CPack and pip deliver. Kernels and scenarios are inside the binary.
include(GNUInstallDirs)

# The manual, with its links to other files led to where those are installed.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} README.md CHANGELOG.md docs/*.md)
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  string(REGEX REPLACE "]\\(([./]*)(schemas|scenarios|operators|examples|known|results)([/)])"
         "](\\1../../culimit/\\2\\3" text "${text}")
  string(REGEX REPLACE "]\\(([./]*)scripts/" "](\\1../../culimit/" text "${text}")
  file(WRITE ${PROJECT_BINARY_DIR}/manual/${page} "${text}")
endforeach()

# culimit_install(PROGRAMS SHARE [OPTION...]) takes the two folders, and options of `install`.
function(culimit_install programs share)
  install(TARGETS culimit RUNTIME DESTINATION ${programs} ${ARGN})
  install(DIRECTORY schemas scenarios operators examples known DESTINATION ${share}/culimit ${ARGN})
  install(PROGRAMS scripts/slurm scripts/fetch-cuda DESTINATION ${share}/culimit ${ARGN})
  install(DIRECTORY results/filings results/miscompiles results/reference results/torch results/versions
          DESTINATION ${share}/culimit/results ${ARGN})
  install(FILES packaging/culimit.bash RENAME culimit DESTINATION ${share}/bash-completion/completions ${ARGN})
  install(FILES LICENSE NOTICE DESTINATION ${share}/doc/culimit ${ARGN})
  foreach(file IN LISTS pages)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${PROJECT_BINARY_DIR}/manual/${file} DESTINATION ${share}/doc/culimit/${folder} ${ARGN})
  endforeach()
  install(FILES docs/report.png DESTINATION ${share}/doc/culimit/docs ${ARGN})
endfunction()

culimit_install(${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_DATADIR})
if(SKBUILD)
  # pyproject.toml asks for this component.
  culimit_install(${SKBUILD_SCRIPTS_DIR} ${SKBUILD_DATA_DIR}/share COMPONENT wheel EXCLUDE_FROM_ALL)
  install(FILES python/culimit.py python/culimit_imports.py python/culimit_pytest.py
          DESTINATION . COMPONENT wheel EXCLUDE_FROM_ALL)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds where a CUDA stack stops giving right answers")
set(CPACK_PACKAGE_DESCRIPTION "Runs self-checking kernels and library calls on both sides of each
index boundary and at the device's limits, and writes reports for bug filings.")
set(CPACK_PACKAGE_CONTACT "The culimit project")
set(CPACK_PACKAGE_FILE_NAME culimit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(CULIMIT_PROCESSOR)
  # This machine's own C library says nothing of what cmake/portable.cmake builds.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
  string(REPLACE x86_64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CULIMIT_PROCESSOR})
  string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
