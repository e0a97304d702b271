# The program, its jobs and manual, and the libraries for find_package(seqsweep). `cpack` packs them as a .deb.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/seqsweep)
set(shared_folder ${CMAKE_INSTALL_DATADIR}/seqsweep)
get_property(layers GLOBAL PROPERTY SEQSWEEP_LAYERS)

install(TARGETS seqsweep)
install(TARGETS seqsweep_options ${layers} EXPORT seqsweep ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/seqsweep)
install(DIRECTORY include/seqsweep TYPE INCLUDE)
install(EXPORT seqsweep NAMESPACE seqsweep:: FILE targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(seqsweep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/seqsweep-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/seqsweep-config-version.cmake
        DESTINATION ${package_folder})

# Of the data, only the set that the project ships.
file(GLOB jobs CONFIGURE_DEPENDS jobs/*.toml)
install(FILES ${jobs} DESTINATION ${shared_folder}/jobs)
install(DIRECTORY jobs/data/splice DESTINATION ${shared_folder}/jobs/data)
install(DIRECTORY examples slurm DESTINATION ${shared_folder} USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md TYPE DOC)

# It asks the program, so it never goes out of date.
file(CONFIGURE OUTPUT completion/seqsweep CONTENT [[eval "$("$1" completion bash)"
]] @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/completion/seqsweep DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The seqsweep developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs DNA sequence classification experiments, on a laptop or over MPI")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
include(CPack)
