# Functions that put tuned kernels into a build. Lookups run at build time, so editing a kernel or
# updating the store needs no new configuration. Paths are relative to the calling CMakeLists.txt.
cmake_policy(VERSION 3.20)

# Parses a function's arguments into ARG_*, and sets `spec` and the `options` that all commands share.
macro(_tune_parse flags values lists)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "${flags}" "SPEC;DB;JOIN;${values}" "SHAPE;DEVICE;${lists}")
    if(ARG_UNPARSED_ARGUMENTS OR ARG_KEYWORDS_MISSING_VALUES OR NOT ARG_SPEC)
        message(FATAL_ERROR "${CMAKE_CURRENT_FUNCTION}: expected a target, SPEC FILE and options; "
            "check ${ARG_UNPARSED_ARGUMENTS} ${ARG_KEYWORDS_MISSING_VALUES}")
    endif()
    get_filename_component(spec "${ARG_SPEC}" ABSOLUTE)
    if(NOT ARG_DB AND NOT ARG_JOIN)
        set(ARG_DB "${TUNE_DB}")
    endif()
    foreach(path DB JOIN)
        if(ARG_${path})
            get_filename_component(ARG_${path} "${ARG_${path}}" ABSOLUTE)
        endif()
    endforeach()
    set(options)
    _tune_pass(DB JOIN SHAPE DEVICE)
endmacro()

# Appends --keyword=value to `options`, for each value of each of these keywords.
function(_tune_pass)
    foreach(keyword ${ARGN})
        string(TOLOWER ${keyword} option)
        foreach(value IN LISTS ARG_${keyword})
            list(APPEND options "--${option}=${value}")
        endforeach()
    endforeach()
    set(options "${options}" PARENT_SCOPE)
endfunction()

# Appends --keyword to `options`, for each of these flags that was given.
function(_tune_pass_flags)
    foreach(keyword ${ARGN})
        string(TOLOWER ${keyword} option)
        if(ARG_${keyword})
            list(APPEND options --${option})
        endif()
    endforeach()
    set(options "${options}" PARENT_SCOPE)
endfunction()

# Adds the `target` that runs `tune command` with `options`, and makes `output`, `stem`.link and the
# files in ARGN.
function(_tune_generate target command stem output)
    if(CMAKE_CROSSCOMPILING AND NOT ARG_DEVICE)
        message(FATAL_ERROR "${spec}: a cross build must name its device: add DEVICE KIND")
    endif()
    set(always)
    if(ARG_JOIN) # No file shows that a server's store has changed.
        set(always "${stem}.always")
        add_custom_command(OUTPUT "${always}" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "")
        set_source_files_properties("${always}" PROPERTIES SYMBOLIC TRUE)
    endif()
    get_filename_component(folder "${stem}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${output}"
        BYPRODUCTS "${stem}.link" ${ARGN}
        COMMAND Tune::tune ${command} "${spec}" ${options} "--output=${output}"
            "--link-flags=${stem}.link" "--depfile=${stem}.d"
        DEPENDS "${spec}" Tune::tune ${always}
        DEPFILE "${stem}.d"
        COMMENT "Looking up ${ARG_SPEC}"
        VERBATIM)
    add_custom_target(${target} DEPENDS "${output}")
endfunction()

# CMake passes a link item on as it is only if it starts with a dash.
function(_tune_link_item out stem)
    set(${out} "-lm \"@${stem}.link\"" PARENT_SCOPE)
endfunction()

function(_tune_read_sources out spec)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${spec}")
    file(READ "${spec}" json)
    string(REGEX REPLACE "^[^{]+" "" json "${json}") # A byte order mark.
    string(JSON type ERROR_VARIABLE error TYPE "${json}" source)
    if(error)
        message(FATAL_ERROR "${spec}: cannot read \"source\" (${error}). If the kernel is "
            "generated, use tune_add_library()")
    endif()
    if(type STREQUAL "ARRAY")
        string(JSON count LENGTH "${json}" source)
        math(EXPR last "${count} - 1")
        foreach(index RANGE ${last})
            string(JSON name GET "${json}" source ${index})
            list(APPEND names "${name}")
        endforeach()
    else()
        string(JSON names GET "${json}" source)
    endif()
    get_filename_component(folder "${spec}" DIRECTORY)
    list(GET names 0 first)
    if(NOT EXISTS "${folder}/${first}" AND IS_SYMLINK "${spec}")
        file(REAL_PATH "${spec}" target)
        get_filename_component(folder "${target}" DIRECTORY)
    endif()
    foreach(name IN LISTS names)
        get_filename_component(path "${name}" ABSOLUTE BASE_DIR "${folder}")
        list(APPEND paths "${path}")
    endforeach()
    set(${out} "${paths}" PARENT_SCOPE)
endfunction()

# tune_apply(TARGET SPEC FILE [DB FILE | JOIN FILE] [SHAPE M=64,N=64] [DEVICE KIND]
#            [EXACT | NEAREST] [STRICT])
# Compiles the spec's sources into TARGET, with the best configuration's macros and flags. TARGET's
# other sources see neither.
function(tune_apply target)
    _tune_parse("EXACT;NEAREST;STRICT" "" "")
    _tune_pass_flags(EXACT NEAREST)
    if(NOT ARG_STRICT AND NOT TUNE_STRICT)
        list(APPEND options --or-default)
    endif()
    get_filename_component(name "${spec}" NAME_WLE)
    string(MAKE_C_IDENTIFIER "${target}_${name}_lookup" lookup)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/tuned/${lookup}")
    list(APPEND options "--flags=${stem}.flags")
    _tune_generate(${lookup} emit "${stem}" "${stem}.h" "${stem}.flags")

    # A source's properties hold in all of a folder's targets, which may want other shapes.
    _tune_read_sources(sources "${spec}")
    set(here "$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
        "$<${here}:@${stem}.flags>" "$<${here}:-include${stem}.h>")
    target_sources(${target} PRIVATE ${sources})
    add_dependencies(${target} ${lookup})
    _tune_link_item(libraries "${stem}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${libraries}")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        "$<BUILD_INTERFACE:${libraries}>")
endfunction()

# tune_add_library(NAME [STATIC | SHARED] SPEC FILE [DB FILE | JOIN FILE] [SHAPE M=64,N=64...]
#                  [DEVICE KIND...] [TARGET TRIPLET] [TOLERANCE PERCENT] [EXACT] [STRICT])
# Builds a dispatching library. A target that links NAME can include NAME.h.
function(tune_add_library name)
    _tune_parse("STATIC;SHARED;EXACT;STRICT" "TARGET;TOLERANCE" "")
    if(TUNE_STRICT)
        set(ARG_STRICT TRUE)
    endif()
    if(CMAKE_CROSSCOMPILING AND NOT ARG_TARGET)
        set(ARG_TARGET "${CMAKE_C_LIBRARY_ARCHITECTURE}")
        if(MINGW)
            set(ARG_TARGET x86_64-w64-mingw32)
        elseif(NOT ARG_TARGET)
            message(FATAL_ERROR "tune_add_library(${name}): name the cross build's TARGET TRIPLET")
        endif()
    endif()
    _tune_pass(TARGET TOLERANCE)
    _tune_pass_flags(EXACT STRICT)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/tuned/${name}")
    set(header "${folder}/${name}.h")
    list(APPEND options "--header=${header}")
    set(import_library)
    if(NOT ARG_SHARED)
        add_library(${name} STATIC IMPORTED GLOBAL)
        set(library "${folder}/lib${name}.a")
        _tune_link_item(libraries "${folder}/${name}")
        target_link_libraries(${name} INTERFACE "${libraries}")
    elseif(WIN32)
        add_library(${name} SHARED IMPORTED GLOBAL)
        set(library "${folder}/${name}.dll")
        set(import_library "${library}.a")
        set_target_properties(${name} PROPERTIES IMPORTED_IMPLIB "${import_library}")
    else()
        add_library(${name} SHARED IMPORTED GLOBAL)
        set(library "${folder}/lib${name}.so")
    endif()
    _tune_generate(${name}_build build "${folder}/${name}" "${library}" "${header}" ${import_library})
    set_target_properties(${name} PROPERTIES
        IMPORTED_LOCATION "${library}" INTERFACE_INCLUDE_DIRECTORIES "${folder}")
    set_target_properties(${name}_build PROPERTIES EXCLUDE_FROM_ALL FALSE)
    add_dependencies(${name} ${name}_build)
endfunction()

# tune_add_tuning(NAME SPEC FILE [DB FILE | JOIN FILE] [SHAPE M=64,N=64...] [DEVICE KIND...]
#                 [TRIALS N] [TIME SECONDS] [OPTIONS WORD...])
# Adds a target that runs `tune run`, only when it is asked for by name.
function(tune_add_tuning name)
    _tune_parse("" "TRIALS;TIME" "OPTIONS")
    _tune_pass(TRIALS TIME)
    add_custom_target(${name} COMMAND Tune::tune run "${spec}" ${options} ${ARG_OPTIONS}
        USES_TERMINAL VERBATIM)
endfunction()
