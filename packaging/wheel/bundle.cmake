# Installs the programs and libtune of the build folder `built` into the Python package, with every
# library that they need beyond the C and C++ runtimes.
find_program(patchelf patchelf REQUIRED)
set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/tune")
file(GLOB programs "${built}/bin/tune" "${built}/bin/tune-*")
file(GET_RUNTIME_DEPENDENCIES
    EXECUTABLES ${programs}
    LIBRARIES "${built}/lib/libtune.so"
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|atomic|gcc_s|stdc\\+\\+)\\.so"
    RESOLVED_DEPENDENCIES_VAR libraries
    CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name ${twice_FILENAMES}) # Found by two paths, as through /lib and /usr/lib.
    list(GET twice_${name} 0 library)
    list(APPEND libraries "${library}")
endforeach()

# The copies get names of their own, or Python's sqlite3 module could be handed ours.
foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    list(APPEND renames --replace-needed ${name} tune-${name})
endforeach()

function(bundle original copy)
    file(REAL_PATH "${original}" original)
    execute_process(COMMAND ${CMAKE_STRIP} --strip-unneeded -o "${copy}" "${original}"
        COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${patchelf} ${renames} "${copy}" COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${patchelf} --set-rpath "$ORIGIN/../lib" ${ARGN} "${copy}"
        COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Debian and Ubuntu keep a library's licence in a known place.
function(bundle_licence library)
    file(REAL_PATH "${library}" library)
    cmake_path(GET library FILENAME name)
    execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:,]*" owner "${owner}")
    if(EXISTS /usr/share/doc/${owner}/copyright)
        configure_file(/usr/share/doc/${owner}/copyright "${package}/licences/${owner}" COPYONLY)
    endif()
endfunction()

file(MAKE_DIRECTORY "${package}/bin" "${package}/lib")
foreach(program ${programs})
    cmake_path(GET program FILENAME name)
    bundle("${program}" "${package}/bin/${name}")
endforeach()
bundle("${built}/lib/libtune.so" "${package}/lib/libtune.so" --set-soname tune-libtune.so)
foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    bundle("${library}" "${package}/lib/tune-${name}" --set-soname tune-${name})
    bundle_licence("${library}")
endforeach()

# libclang's own headers, such as stddef.h, without the large ones for other processors.
cmake_path(GET libclang PARENT_PATH llvm)
file(GLOB headers "${llvm}/clang/*/include")
list(POP_BACK headers newest)
file(COPY "${newest}/" DESTINATION "${package}/lib/clang/include"
    REGEX "/(riscv_|arm_mve|hexagon_|altivec)" EXCLUDE)
