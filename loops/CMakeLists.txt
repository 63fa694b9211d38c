add_subdirectory(ir)
add_subdirectory(parse)

# tune-loops alone links isl.
tune_import(isl isl/set.h isl libisl-dev)
tune_embed(codegen/macros.txt)
tune_library(tune_loops FOLDERS model schedule codegen LINKS tune_ir system::isl m)
tune_program(tune-loops tune_loops programs)
install(FILES tune-loops.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT programs)

# The same knobs give the same code only while these files are the same.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS model/* schedule/* codegen/*)
set(digest ${PROJECT_BINARY_DIR}/generated/loops/digest.h)
add_custom_command(OUTPUT ${digest} DEPENDS ${sources} digest.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${sources}" -DHEADER=${digest}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/digest.cmake)
target_sources(tune_loops PRIVATE ${digest})
if(NOT EXISTS ${digest}) # For linters, which do not build.
    file(WRITE ${digest} "#define TUNE_LOOPS_DIGEST \"\"\n")
endif()
