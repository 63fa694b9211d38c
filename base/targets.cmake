# How each folder becomes a target.

# tune_import(NAME HEADER LIBRARY PACKAGE) makes a system library available as system::NAME.
# Debian ships no pkg-config file for nng or mbedTLS, so all are found by header and library.
function(tune_import name header library package)
    if(TARGET system::${name})
        return()
    endif()
    find_path(${name}_INCLUDE_DIR ${header})
    find_library(${name}_LIBRARY ${library})
    if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
        message(FATAL_ERROR "${name} is missing: run ./dev deps, or install ${package}")
    endif()
    add_library(system::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(system::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

function(tune_strict target)
    if(TUNE_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
endfunction()

# tune_library(NAME [FOLDERS subfolder...] LINKS library...) builds the C files of this folder and
# of the listed subfolders, apart from main.c.
function(tune_library name)
    cmake_parse_arguments(ARG "" "" "FOLDERS;LINKS" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*.c)
    file(GLOB sources CONFIGURE_DEPENDS *.c *.h ${ARG_FOLDERS})
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(${name} STATIC ${sources})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(${name} PUBLIC ${ARG_LINKS})
    tune_strict(${name})
endfunction()

# tune_program(NAME LIBRARY COMPONENT) builds this folder's main.c, and installs it.
function(tune_program name library component)
    add_executable(${name} main.c)
    target_link_libraries(${name} PRIVATE ${library})
    tune_strict(${name})
    install(TARGETS ${name} COMPONENT ${component})
endfunction()

# tune_embed_as(NAME PATH...) joins files into generated/NAME.inc, a list of their bytes and a NUL, to
# be included between the braces of an array.
function(tune_embed_as name)
    foreach(path ${ARGN})
        file(READ ${path} part HEX)
        string(APPEND joined ${part})
    endforeach()
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${joined}")
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "${bytes}0\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

# tune_embed(FILE...) does so for files of the project, each under its own path.
function(tune_embed)
    foreach(file ${ARGN})
        get_filename_component(path ${file} ABSOLUTE)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
        tune_embed_as(${name} ${path})
    endforeach()
endfunction()
