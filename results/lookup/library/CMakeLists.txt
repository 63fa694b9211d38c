set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(tune_lookup SHARED handle.c reply.c)
target_link_libraries(tune_lookup PRIVATE tune_lookup_core)
target_link_options(tune_lookup PRIVATE LINKER:--version-script=${exports})
set_target_properties(tune_lookup PROPERTIES
    OUTPUT_NAME tune
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    PUBLIC_HEADER "tune.h;${PROJECT_SOURCE_DIR}/client/session/tune_session.h"
    LINK_DEPENDS ${exports})
tune_strict(tune_lookup)

# The .pc file finds the rest from its own place, so an installation may be moved.
file(RELATIVE_PATH prefix_from_pkgconfig
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(tune.pc.in tune.pc @ONLY)
install(TARGETS tune_lookup
    LIBRARY COMPONENT library NAMELINK_COMPONENT development
    PUBLIC_HEADER COMPONENT development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tune.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
