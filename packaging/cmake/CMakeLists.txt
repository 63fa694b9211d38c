# The package that find_package(Tune) reads, both in the build tree and in an installation.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tune)
set(version_file ${PROJECT_BINARY_DIR}/TuneConfigVersion.cmake)

# The package runs a program and links nothing, so it serves a cross build too.
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

set(program_from_package bin/tune)
configure_file(TuneConfig.cmake.in ${PROJECT_BINARY_DIR}/TuneConfig.cmake @ONLY)
configure_file(TuneFunctions.cmake ${PROJECT_BINARY_DIR}/TuneFunctions.cmake COPYONLY)

file(RELATIVE_PATH program_from_package
    ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Tune ${CMAKE_INSTALL_FULL_BINDIR}/tune)
configure_file(TuneConfig.cmake.in installed/TuneConfig.cmake @ONLY)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/TuneConfig.cmake ${version_file}
    TuneFunctions.cmake
    DESTINATION ${package_folder} COMPONENT programs)
