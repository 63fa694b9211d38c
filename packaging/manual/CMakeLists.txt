file(GLOB templates CONFIGURE_DEPENDS templates/*)
tune_embed(${templates})
tune_library(tune_manual LINKS tune_base)

# tune_manual(NAME LIBRARY COMPONENT SYMBOL) gives a program manual pages and shell completions, from
# the `struct program` that its library defines as SYMBOL. That means running code for the target, so
# a cross build has them only if it sets CMAKE_CROSSCOMPILING_EMULATOR.
function(tune_manual name library component symbol)
    if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
        return()
    endif()
    set(writer ${name}-manual)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/share)
    add_executable(${writer} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/main.c)
    target_compile_definitions(${writer} PRIVATE PROGRAM=${symbol})
    target_link_libraries(${writer} PRIVATE tune_manual ${library})
    set_target_properties(${writer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    tune_strict(${writer})

    add_custom_command(OUTPUT ${folder}/man/man1/${name}.1
        COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
        COMMAND ${writer} ${folder}
        DEPENDS ${writer}
        VERBATIM)
    add_custom_target(${name}-pages ALL DEPENDS ${folder}/man/man1/${name}.1)
    add_dependencies(${name} ${name}-pages)
    install(DIRECTORY ${folder}/man/ TYPE MAN COMPONENT ${component})
    install(DIRECTORY ${folder}/bash-completion ${folder}/fish ${folder}/zsh
        TYPE DATA COMPONENT ${component})
endfunction()
