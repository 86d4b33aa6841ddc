# What `cmake --install` and CPack deliver. Kernels and scenarios are inside the binary.
include(GNUInstallDirs)

install(TARGETS culimit)
install(DIRECTORY schemas scenarios operators examples known DESTINATION ${CMAKE_INSTALL_DATADIR}/culimit)
install(PROGRAMS scripts/slurm scripts/fetch-cuda DESTINATION ${CMAKE_INSTALL_DATADIR}/culimit)
install(FILES packaging/culimit.bash RENAME culimit
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY results/filings results/miscompiles results/reference results/torch results/versions
        DESTINATION ${CMAKE_INSTALL_DATADIR}/culimit/results)
install(FILES LICENSE NOTICE TYPE DOC)
install(FILES docs/report.png DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)

# The manual, with its links to the files above led to where those are installed.
file(RELATIVE_PATH data_from_manual ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/culimit)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} README.md CHANGELOG.md docs/*.md)
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  string(REGEX REPLACE "]\\(([./]*)(scripts/|(schemas|scenarios|operators|examples|known|results)([/)]))"
         "](\\1${data_from_manual}/\\2" text "${text}")
  string(REPLACE "${data_from_manual}/scripts/" "${data_from_manual}/" text "${text}")
  file(WRITE ${PROJECT_BINARY_DIR}/manual/${page} "${text}")
  cmake_path(GET page PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/manual/${page} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds where a CUDA stack stops giving right answers")
set(CPACK_PACKAGE_DESCRIPTION "Runs self-checking kernels and library calls on both sides of each
index boundary and at the device's limits, and writes reports for bug filings.")
set(CPACK_PACKAGE_CONTACT "The culimit project")
set(CPACK_PACKAGE_FILE_NAME culimit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
