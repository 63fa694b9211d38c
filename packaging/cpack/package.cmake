# Installs the documents, and has CPack make packages. Programs and libraries install themselves.
#
#   Component     Debian package
#   programs      tune
#   worker        tune-worker
#   library       libtune0
#   development   libtune-dev

set(worker_documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/tune-worker)
install(FILES LICENSE NOTICE.md DESTINATION ${worker_documents} COMPONENT worker)
install(FILES examples/deploy/tune-worker.service examples/deploy/workers.sbatch
    DESTINATION ${worker_documents}/examples COMPONENT worker)

set(TUNE_STATIC_LICENCES "" CACHE PATH "A folder with the licences of statically linked libraries")
if(TUNE_STATIC_LICENCES)
    install(DIRECTORY ${TUNE_STATIC_LICENCES}/
        DESTINATION ${worker_documents}/licences COMPONENT worker)
endif()

if(NOT TUNE_WORKER_ONLY)
    install(FILES README.md CHANGELOG.md LICENSE NOTICE.md TYPE DOC COMPONENT programs)
    install(DIRECTORY docs examples TYPE DOC COMPONENT programs
        PATTERN *.sh PERMISSIONS
            OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE
        REGEX "/(compile_flags\\.txt|\\.clang-(format|tidy)|tune\\.db[^/]*|__pycache__)$" EXCLUDE
        REGEX "/examples/[^/]*/build[^/.]*$" EXCLUDE
        PATTERN build-aarch64-worker.sh EXCLUDE) # It needs the sources.
    install(FILES schema/spec.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/tune COMPONENT programs)
endif()

# CPack makes an archive of each component, so the complete archive needs one that holds them all.
install(CODE "set(CMAKE_INSTALL_COMPONENT \"\")
    include(\"${PROJECT_BINARY_DIR}/cmake_install.cmake\")
    set(CMAKE_INSTALL_COMPONENT everything)"
    COMPONENT everything EXCLUDE_FROM_ALL)

set(platform ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_FILE_NAME tune-${platform})
set(CPACK_ARCHIVE_EVERYTHING_FILE_NAME tune-${platform})
set(CPACK_ARCHIVE_WORKER_FILE_NAME tune-worker-${platform})
set(CPACK_PACKAGE_CONTACT "The tune authors" CACHE STRING "The maintainer of the Debian packages")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/permissions.cmake)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/" "/\\.git/")
set(CPACK_VERBATIM_VARIABLES ON)

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
set(CPACK_GENERATOR TGZ)
if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
if(CMAKE_CROSSCOMPILING)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
endif()

# Only variables whose names start so reach generators.cmake.
set(CPACK_TUNE_WORKER_ONLY ${TUNE_WORKER_ONLY})
set(CPACK_TUNE_BINARY_DIR ${PROJECT_BINARY_DIR})
set(CPACK_TUNE_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_TUNE_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/generators.cmake)
include(CPack)
