# What `cmake --install` and CPack deliver. Kernels and scenarios are inside the binary.
include(GNUInstallDirs)

install(TARGETS culimit)
install(DIRECTORY schemas scenarios examples DESTINATION ${CMAKE_INSTALL_DATADIR}/culimit)
install(PROGRAMS scripts/slurm scripts/fetch-cuda DESTINATION ${CMAKE_INSTALL_DATADIR}/culimit)
install(FILES packaging/culimit.bash RENAME culimit
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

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
