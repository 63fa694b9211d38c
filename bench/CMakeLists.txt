# Each C file here is a program, built on request: cmake --build DIR --target bench-<its stem>.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source ${programs})
    get_filename_component(stem ${source} NAME_WE)
    add_executable(bench-${stem} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(bench-${stem} PRIVATE tune_daemon tune_lookup_core tune_worker)
    set_target_properties(bench-${stem} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endforeach()

# The real server, with simulated builds.
target_sources(bench-farm_server PRIVATE ${PROJECT_SOURCE_DIR}/daemon/main.c)
target_link_options(bench-farm_server PRIVATE LINKER:--wrap=toolchain_find)
