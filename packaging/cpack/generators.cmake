# CPack reads this before each kind of package.
if(NOT CPACK_INSTALL_CMAKE_PROJECTS) # An archive of the sources.
    return()
endif()

if(CPACK_TUNE_WORKER_ONLY)
    set(CPACK_COMPONENTS_ALL worker)
elseif(CPACK_GENERATOR STREQUAL "DEB")
    set(CPACK_COMPONENTS_ALL programs worker library development)
else()
    set(CPACK_COMPONENTS_ALL everything worker)
endif()

if(NOT CPACK_GENERATOR STREQUAL "DEB")
    set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
    set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
    return()
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SOURCE tune)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
list(PREPEND CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

# In a cross build, neither CPack nor dpkg-shlibdeps may go by this machine.
string(REPLACE x86_64 amd64 architecture ${CPACK_TUNE_PROCESSOR})
string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})
set(ENV{DEB_HOST_ARCH} ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})

set(library libtune${CPACK_PACKAGE_VERSION_MAJOR})
set(same_version "(= ${CPACK_PACKAGE_VERSION})")

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME tune)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS "tune-worker ${same_version}")
file(STRINGS ${CPACK_TUNE_BINARY_DIR}/CMakeCache.txt libclang REGEX "^clang_LIBRARY:")
if(libclang MATCHES "llvm-([0-9]+)/") # It has stddef.h, which libclang needs.
    string(APPEND CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
endif()
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev | libc-dev, binutils")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SUGGESTS "cmake, g++, gfortran, libtune-dev")
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION
"tune finds the fastest correct configuration of a kernel, and hands it to
your build. Kernels may be C, C++, Fortran, OpenCL, CUDA or any command.

This package has the command line, the server, the programs that derive
schedules from plain C, the CMake package and the manual.")

set(CPACK_DEBIAN_WORKER_PACKAGE_NAME tune-worker)
set(CPACK_DEBIAN_WORKER_PACKAGE_RECOMMENDS "libgomp1, libstdc++6") # For the kernels that it loads.
set(CPACK_DEBIAN_WORKER_PACKAGE_SUGGESTS "libgfortran5, ocl-icd-libopencl1")
set(CPACK_DEBIAN_WORKER_DESCRIPTION
"This package has the worker, which verifies and times the kernels that a
tune server sends it. It needs no compiler.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME ${library})
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
"This package has the shared library through which compilers and JITs look up
tuned configurations.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libtune-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "${library} ${same_version}")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
"This package has the header and the pkg-config file of the library that looks
up tuned configurations.")
