# The session is part of libtune. Of the worker it takes only policies that do no input or output.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(tune_lookup PRIVATE ${sources})
target_include_directories(tune_lookup PUBLIC . ${PROJECT_SOURCE_DIR}/results/lookup/library)
target_link_libraries(tune_lookup PRIVATE tune_search tune_worker)
